package offcut.toolchain.command;

import static offcut.core.OffcutException.require;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Text;

/** Reads a command that was typed in a folder, and rewrites its paths to work from any other. */
record CommandParser(Path folder) {
  /** Flags that name a file to write, up to where its path starts. */
  private static final Pattern WRITES =
      Pattern.compile(
          "(-o(?![a-z-]+=|pt-)|-M[FJ]|--output-file=?|-dependency-file|-+serialize-diagnostics|-Wp,-MM?D,"
              + "|-Wl,(?:-Map|--dependency-file|--out-implib)[=,]|-(?:ftime-trace|foptimization-record-file|fdeps-file|fmodule-output|fdump-[\\w-]+|fopt-info[\\w-]*)=)");

  /** Flags that name a file or folder to read, up to where its path starts. */
  private static final Pattern READS =
      Pattern.compile(
          "-[ILB]|-i(?:system|quote|dirafter|sysroot|nclude|macros)|-(?![DUW])[\\w-]+=|-Wl,(?:[^,=]+[,=])?");

  private static final Pattern MODULE_FOLDER =
      Pattern.compile("^(?:-J ?|-module-dir ?|-module )(.+)");

  private static final Pattern PLAIN_VALUE =
      Pattern.compile("-[xDUlz]|-M[TQ]|-main-file-name|-dumpbase|-mllvm");

  static Command parse(List<String> spelled, Path folder) {
    boolean hasNul = spelled.stream().anyMatch(word -> word.contains("\0"));
    require(!spelled.isEmpty() && !hasNul, "The command is empty, or holds a NUL byte.");
    EnvPrefix prefix = EnvPrefix.of(spelled, folder);
    Command command = new CommandParser(prefix.folder()).of(prefix);
    return NvccSpellings.isNvcc(command.program())
        ? NvccSpellings.withQuotedFolders(command)
        : command;
  }

  List<Flag> flagsOf(List<String> spelled) {
    List<Flag> flags = Flag.afterProgram(CommandExpander.plain(spelled, folder));
    flags.replaceAll(
        flag ->
            flag.isObject()
                ? Flag.of(folder.resolve(flag.name()).normalize().toString())
                : relocated(flag));
    return flags;
  }

  private Command of(EnvPrefix prefix) {
    List<String> typed = CommandExpander.plain(prefix.rest(), folder);
    List<Flag> given = separateInputs(Flag.afterProgram(typed));
    boolean namesLanguage = Command.last(given, Command.LANGUAGE).isPresent();
    // The name in the work folder for each source, by its path as typed.
    Map<String, String> names = new LinkedHashMap<>();
    List<Flag> flags = new ArrayList<>(prefix.flags());
    for (Flag flag : given) {
      // Bitcode is the source where there is no other input.
      boolean isLoneBitcode =
          flag.isInput()
              && flag.name().endsWith(".bc")
              && given.stream().filter(Flag::isInput).count() == 1;
      if (isLoneBitcode || isSource(flag, namesLanguage)) {
        String name = SourceNames.withoutFolder(flag.name()).replaceFirst("^[-@]", "_");
        String unique = names.containsValue(name) ? (names.size() + 1) + "-" + name : name;
        flags.add(Flag.of(names.computeIfAbsent(flag.name(), path -> unique)));
      } else {
        flags.add(relocated(asSearchPath(flag)));
      }
    }
    require(!names.isEmpty(), "The command names no source file to reduce.");
    String output =
        Command.last(given, Command.OUTPUT)
            .map(flag -> flag.words().size() > 1 ? flag.words().get(1) : flag.name().substring(2))
            .orElse("a.out");
    List<Path> sources = names.keySet().stream().map(folder::resolve).toList();
    Command.Origin origin = new Command.Origin(folder, sources, folder.resolve(output).normalize());
    return new Command(prefix.program(), List.copyOf(flags), List.copyOf(names.values()), origin);
  }

  /** Fortran's folder for modules is written and read. A test writes its own in its own folder. */
  private static Flag asSearchPath(Flag flag) {
    return Text.find(MODULE_FOLDER, flag.text())
        .map(found -> Flag.of("-I" + found.group(1)))
        .orElse(flag);
  }

  /** After {@code -x} a source can have any name, so that it looks like a flag's value. */
  private List<Flag> separateInputs(List<Flag> flags) {
    List<Flag> separated = new ArrayList<>();
    for (Flag flag : flags) {
      boolean takesNoValue = flag.name().matches("-(f|no|g).*|.*-only");
      if (takesNoValue && flag.words().size() == 2 && isFile(flag.words().get(1))) {
        flag.words().forEach(word -> separated.add(Flag.of(word)));
      } else {
        separated.add(flag);
      }
    }
    return separated;
  }

  private boolean isSource(Flag flag, boolean namesLanguage) {
    String name = flag.name();
    return flag.isInput()
        && (SourceNames.isSource(name) || (namesLanguage && !flag.isObject() && isFile(name)));
  }

  private boolean isFile(String name) {
    return Files.isRegularFile(folder.resolve(name));
  }

  private Flag relocated(Flag flag) {
    String name = flag.name();
    if (flag.words().size() == 2) {
      String value = flag.words().get(1);
      return WRITES.matcher(name).matches()
          ? Flag.of(name, SourceNames.withoutFolder(value))
          : flag.is(PLAIN_VALUE) ? flag : Flag.of(name, relocated(value));
    }
    return Flag.of(relocated(name));
  }

  private String relocated(String word) {
    Matcher writes = WRITES.matcher(word);
    if (writes.lookingAt()) {
      return writes.group() + SourceNames.withoutFolder(word.substring(writes.end()));
    }
    Matcher reads = READS.matcher(word);
    String prefix = reads.lookingAt() ? reads.group() : "";
    String path = word.substring(prefix.length());
    // A value such as that of -std=c++17 is no path, whatever files there are.
    boolean mayBePath =
        !prefix.endsWith("=")
            || path.matches(".*[/.].*")
            || prefix.matches(".*(path|root|dir|toolchain|isystem)=");
    boolean isPath = mayBePath && !path.isEmpty() && !path.startsWith("-");
    return isPath && Files.exists(folder.resolve(path)) ? prefix + folder.resolve(path) : word;
  }
}
