package offcut.lang.c.include;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Folders;
import offcut.store.SourceFiles;
import offcut.toolchain.Compiler;
import offcut.toolchain.NearbySources;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;

/** Finds the interfaces of the C++20 modules that a source imports, directly or through others. */
final class ModuleSources {
  static final Pattern IMPORT =
      Pattern.compile(
          "(?m)^[ \\t]*(?:export[ \\t]+)?import[ \\t]*(?:([\\w.:]+)|([<\"].*[>\"]))[ \\t]*;");
  static final Pattern DECLARATION =
      Pattern.compile("(?m)^[ \\t]*(?:export[ \\t]+)?module\\b[ \\t]*([\\w.:]*)[ \\t\\w:]*;");
  private static final Pattern INTERFACE =
      Pattern.compile("(?i).*\\.(cppm|ixx|cxxm|ccm|c\\+\\+m|mpp|mxx|cpp|cc|cxx)");

  private ModuleSources() {}

  static boolean hasImport(String text) {
    return !importsOf(text).isEmpty();
  }

  /** The file of each module that can be found, by its name, and after those that it imports. */
  static Map<String, Path> of(String text, Compiler compiler) throws InterruptedException {
    Map<String, Path> known = new HashMap<>();
    for (Path file : hasImport(text) ? candidates(compiler) : List.<Path>of()) {
      DECLARATION
          .matcher(read(file))
          .results()
          .filter(found -> found.group().contains("export") || found.group(1).contains(":"))
          .forEach(found -> known.putIfAbsent(found.group(1), file));
    }
    Map<String, Path> ordered = new LinkedHashMap<>();
    addImports(text, known, ordered);
    return ordered;
  }

  static String read(Path file) {
    return Text.withoutByteOrderMark(SourceFiles.read(file));
  }

  /** The module that a text is a unit of, without its partition. Empty for an ordinary source. */
  static String moduleOf(String text) {
    return DECLARATION
        .matcher(text)
        .results()
        .map(found -> found.group(1).replaceFirst(":.*", ""))
        .filter(name -> !name.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** A unit that implements a module imports its interface without saying so. */
  private static List<String> importsOf(String whole) {
    String text = Text.withoutByteOrderMark(whole);
    Stream<String> implemented =
        DECLARATION
            .matcher(text)
            .results()
            .filter(found -> !found.group().contains("export"))
            .map(found -> found.group(1))
            .filter(name -> name.matches("[\\w.]+"));
    Stream<String> imported =
        IMPORT
            .matcher(text)
            .results()
            .flatMap(found -> Stream.ofNullable(found.group(1)))
            .map(name -> name.replaceFirst("^:", moduleOf(text) + ":"));
    return Stream.concat(implemented, imported).toList();
  }

  private static void addImports(
      String text, Map<String, Path> unvisited, Map<String, Path> ordered) {
    for (String name : importsOf(text)) {
      Path file = unvisited.remove(name);
      if (file != null) {
        addImports(read(file), unvisited, ordered);
        ordered.put(name, file);
      }
    }
  }

  /** Those that the precompiled modules name, and then the files near the source. */
  private static List<Path> candidates(Compiler compiler) throws InterruptedException {
    Command command = compiler.command();
    List<Path> files = new ArrayList<>();
    for (Flag flag :
        command.flags().stream().filter(it -> it.is(Role.PRECOMPILED_MODULE)).toList()) {
      Path path =
          command
              .origin()
              .folder()
              .resolve(flag.name().substring(flag.name().lastIndexOf('=') + 1));
      List<Path> modules =
          Files.isDirectory(path)
              ? Folders.namesIn(path).stream()
                  .filter(name -> name.endsWith(".pcm"))
                  .sorted()
                  .map(path::resolve)
                  .toList()
              : List.of(path);
      for (Path module : modules) {
        files.addAll(compiler.family().driver().inputsOf(module, compiler.bench(Source.of(""))));
      }
    }
    files.addAll(NearbySources.of(command, INTERFACE.asMatchPredicate()));
    return files;
  }
}
