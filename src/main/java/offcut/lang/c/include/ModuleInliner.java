package offcut.lang.c.include;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Folders;
import offcut.store.SourceFiles;
import offcut.toolchain.Compiler;
import offcut.toolchain.PrecompiledFiles;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.NearbySources;

/** Pastes the interface of each C++20 module that a source imports in place of the import. */
public final class ModuleInliner {
  private static final Pattern IMPORT =
      Pattern.compile(
          "(?m)^[ \\t]*(?:export[ \\t]+)?import[ \\t]*(?:([\\w.:]+)|([<\"].*[>\"]))[ \\t]*;");
  private static final Pattern DECLARATION =
      Pattern.compile("(?m)^[ \\t]*(?:export[ \\t]+)?module\\b[ \\t]*([\\w.:]*)[ \\t\\w:]*;");
  private static final Pattern INTERFACE =
      Pattern.compile("(?i).*\\.(cppm|ixx|cxxm|ccm|c\\+\\+m|mpp|mxx|cpp|cc|cxx)");

  private final Compiler compiler;
  private final Set<String> pasted = new HashSet<>();

  public ModuleInliner(Compiler compiler) {
    this.compiler = compiler;
  }

  /** Nothing if it imports no module whose source can be found. */
  public Optional<Source> pasteInto(Source source) throws InterruptedException {
    if (!IMPORT.matcher(source.text()).find()) {
      return Optional.empty();
    }
    Map<String, String> interfaces = new HashMap<>();
    for (Path file : candidates()) {
      String text = Text.withoutByteOrderMark(SourceFiles.read(file));
      DECLARATION
          .matcher(text)
          .results()
          .filter(found -> found.group().contains("export") || found.group(1).contains(":"))
          .forEach(found -> interfaces.putIfAbsent(found.group(1), text));
    }
    String text = paste(source.text(), interfaces);
    return pasted.isEmpty() ? Optional.empty() : Optional.of(Source.of(text));
  }

  /** Those that the precompiled modules name, and then the files near the source. */
  private List<Path> candidates() throws InterruptedException {
    Command command = compiler.command();
    List<Path> files = new ArrayList<>();
    for (Flag flag :
        command.flags().stream()
            .filter(it -> it.name().matches("-f(module-file|prebuilt-module-path)=.*"))
            .toList()) {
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
        files.addAll(
            PrecompiledFiles.inputsOf(module, command, compiler.runner(), compiler.timeout()));
      }
    }
    files.addAll(NearbySources.of(command, INTERFACE.asMatchPredicate()));
    return files;
  }

  private String paste(String text, Map<String, String> interfaces) {
    String own =
        DECLARATION
            .matcher(text)
            .results()
            .map(found -> found.group(1).replaceFirst(":.*", ""))
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse("");
    String plain = DECLARATION.matcher(text).replaceAll("");
    String whole =
        IMPORT
            .matcher(plain)
            .replaceAll(
                line -> {
                  String name =
                      line.group(1) == null ? "" : line.group(1).replaceFirst("^:", own + ":");
                  String replacement =
                      name.isEmpty()
                          ? "#include " + line.group(2)
                          : !interfaces.containsKey(name)
                              ? line.group()
                              : pasted.add(name)
                                  ? paste(interfaces.getOrDefault(name, ""), interfaces)
                                  : "";
                  return Matcher.quoteReplacement(replacement);
                });
    return whole
        .replaceAll("(?m)^([ \\t]*)export\\s*\\{", "$1extern \"C++\" {")
        .replaceAll("(?m)^([ \\t]*)export\\b", "$1");
  }
}
