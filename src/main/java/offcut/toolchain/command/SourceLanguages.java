package offcut.toolchain.command;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.exec.Folders;

/** The languages in which a command of one step reads its sources, and what follows from those. */
final class SourceLanguages {
  /** Extensions, and the names that a flag takes. */
  private static final Pattern C_FAMILY =
      Pattern.compile(
          "(?i)[chim]|cppm?|cc|cxx|cp|ii|cui?|hipi?|hpp|hh|mm|cl(cpp|\\+\\+)?|(c\\+\\+|c-|cuda|hip-|objective-c|.*cpp-output|assembler-with-cpp).*");

  private static final Pattern FORTRAN =
      Pattern.compile("(?i)" + SourceNames.FORTRAN + "|f\\d+-cpp-input");
  private static final Pattern PREPROCESSED = Pattern.compile("ii?|cui|hipi|.*cpp-output");

  private SourceLanguages() {}

  static boolean isOfC(String fileType) {
    return C_FAMILY.matcher(fileType).matches();
  }

  static boolean isFortran(String fileType) {
    return FORTRAN.matcher(fileType).matches();
  }

  /** The language of the first source: the one that a flag names, or else that of its extension. */
  static String of(Command compile) {
    Invocation step = compile.last();
    List<Flag> flags = step.flags();
    // Some drivers take a language after the last input to hold for all of them.
    int lastInput = flags.size() - 1 - Iterables.indexOf(Lists.reverse(flags), Flag::isInput);
    return lastNamed(flags.stream().takeWhile(flag -> !compile.isSource(flag)))
        .or(() -> lastNamed(flags.stream().skip(lastInput)))
        .orElseGet(
            () -> step.dialect().languageOf(SourceNames.extensionOf(compile.fileName()), step));
  }

  private static Optional<String> lastNamed(Stream<Flag> flags) {
    return Streams.findLast(flags.filter(flag -> flag.is(Role.LANGUAGE)))
        .map(Flag::value)
        .filter(name -> !name.equals("none"));
  }

  static Stream<String> fileTypes(Command compile) {
    Optional<String> form =
        compile
            .last()
            .last(Role.SOURCE_FORM)
            .map(flag -> flag.name().contains("fixed") ? "f" : "f90");
    return Stream.concat(
            compile.sources().stream().map(SourceNames::extensionOf), Stream.of(of(compile)))
        .map(type -> SourceNames.isFortran("." + type) ? form.orElse(type) : type);
  }

  static boolean isCpp(Command compile) {
    if (compile.has(Role.LANGUAGE)) {
      return !Set.of("c", "cl", "cpp-output").contains(of(compile));
    }
    return compile.leading().isByCppDriver() || !SourceNames.isC(compile.fileName());
  }

  private static boolean isPreprocessed(Command compile) {
    return PREPROCESSED.matcher(of(compile)).matches()
        && (compile.has(Role.LANGUAGE)
            || fileTypes(compile).allMatch(PREPROCESSED.asMatchPredicate()));
  }

  /**
   * The flags that name the folder of each source. A tool for IR may have no such flag, and a
   * driver may warn of one for a source that has been preprocessed.
   */
  static List<String> foldersToSearch(Command compile) {
    if (!compile.takesDriverFlags() || isPreprocessed(compile)) {
      return List.of();
    }
    Set<Path> folders = new LinkedHashSet<>();
    compile.origin().sources().forEach(file -> folders.add(file.getParent()));
    // A Fortran compiler also finds the modules in the folder that it runs in.
    Path typedIn = compile.origin().folder();
    if (compile.hasFortranSource()
        && Folders.namesIn(typedIn).stream().anyMatch(name -> name.endsWith(".mod"))) {
      folders.add(typedIn);
    }
    return folders.stream()
        .flatMap(folder -> compile.dialect().searching(String.valueOf(folder), compile).stream())
        .toList();
  }
}
