package offcut.lang;

import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import offcut.core.Bundle;
import offcut.lang.api.Language;
import offcut.lang.api.PassListing;
import offcut.lang.c.CLanguage;
import offcut.lang.fortran.FortranLanguage;
import offcut.lang.llvm.IrLanguage;
import offcut.lang.text.TextLanguage;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/** The table of languages. */
public final class LanguageTable {
  /** The first that reads one of a run's files is its language. */
  public static final ImmutableList<Language> ALL =
      ImmutableList.of(
          new CLanguage(), FortranLanguage.FREE, FortranLanguage.FIXED, new IrLanguage());

  /** For all other files, and for {@code --not-c}. */
  public static final Language TEXT = new TextLanguage();

  private LanguageTable() {}

  /** The language for files of these types: extensions, or names that {@code -x} takes. */
  public static Language forTypes(List<String> fileTypes) {
    Predicate<Language> reads = language -> fileTypes.stream().anyMatch(language::reads);
    return ALL.stream().filter(reads).findFirst().orElse(TEXT);
  }

  /** The language for a command's sources, which may be in several. */
  public static Language forCommand(Command command) {
    List<Language> each =
        IntStream.range(0, command.sources().size())
            .mapToObj(i -> forTypes(command.only(i).fileTypes()).under(command.only(i)))
            .toList();
    return Set.copyOf(each).size() > 1
        ? new MixedLanguage(ALL.get(0), each)
        : forTypes(command.fileTypes()).under(command);
  }

  public static Language forFile(String name) {
    return forTypes(List.of(SourceNames.extensionOf(name)));
  }

  /** Whether a file is in a language that offcut parses, and is no header. */
  public static boolean isSource(Path file) {
    return !forFile(file.toString()).equals(TEXT) && !Bundle.isHeader(file.toString());
  }

  /** Passes of two languages that do the same have one name, and are listed once. */
  public static List<PassListing<?>> passes() {
    Set<String> names = new HashSet<>();
    return ALL.stream()
        .<PassListing<?>>flatMap(language -> language.passes().stream())
        .filter(pass -> names.add(pass.name()))
        .toList();
  }
}
