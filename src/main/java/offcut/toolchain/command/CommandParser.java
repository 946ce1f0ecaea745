package offcut.toolchain.command;

import static offcut.core.OffcutException.require;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Reads a command that was typed in a folder, and rewrites its paths to work from any other.
 *
 * @param dialects gives the dialect of a program
 * @param locate gives the path of a file that is read: its own, or that of a copy if it is gone
 */
public record CommandParser(
    Path folder, Function<String, Dialect> dialects, UnaryOperator<Path> locate) {
  /** The programs that stand before a compiler to cache or distribute its work. */
  public static final String CACHES = "ccache|sccache|distcc|icecc|buildcache";

  /** Reads a command that has sources. */
  public Command parse(List<String> typed) {
    EnvPrefix prefix = prefixOf(typed);
    Invocation given = asTyped(prefix);
    PathMover mover = new PathMover(prefix.folder(), locate);
    // The name in the work folder for each source, by its path as typed.
    Map<String, String> names = new LinkedHashMap<>();
    List<Flag> flags = new ArrayList<>();
    for (Flag flag : given.flags()) {
      if (isSource(flag, given, mover)) {
        String name = SourceNames.withoutFolder(flag.name()).replaceFirst("^[-@]", "_");
        String unique = SourceNames.unusedAmong(names.values(), name);
        flags.add(Flag.input(names.computeIfAbsent(flag.name(), path -> unique)));
      } else {
        flags.add(mover.move(flag, given.dialect()));
      }
    }
    require(!names.isEmpty(), "The command names no source file to reduce.");
    List<Path> sources = names.keySet().stream().map(mover::locate).toList();
    Path output = prefix.folder().resolve(given.output()).normalize();
    return new Command(
        given.withFlags(flags),
        List.copyOf(names.values()),
        new Command.Origin(prefix.folder(), sources, output));
  }

  /**
   * Reads any run of a compiler, such as a link. Its inputs and its output get their whole paths,
   * whether or not they exist, since those tell which step of a build has made what.
   */
  public Invocation invocation(List<String> typed) {
    EnvPrefix prefix = prefixOf(typed);
    Invocation given = asTyped(prefix);
    PathMover mover = new PathMover(prefix.folder(), locate);
    UnaryOperator<String> whole = path -> prefix.folder().resolve(path).normalize().toString();
    Invocation moved =
        given.changing(
            flag ->
                flag.isInput()
                    ? Flag.input(whole.apply(flag.name()))
                    : mover.move(flag, given.dialect()));
    return moved.writing(whole.apply(given.output()));
  }

  /** The program that a command runs, behind any {@code env} and compiler cache. */
  public String program(List<String> typed) {
    return prefixOf(typed).program();
  }

  private EnvPrefix prefixOf(List<String> typed) {
    boolean hasNul = typed.stream().anyMatch(word -> word.contains("\0"));
    require(!typed.isEmpty() && !hasNul, "The command is empty, or holds a NUL byte.");
    return EnvPrefix.of(typed, folder);
  }

  private Invocation asTyped(EnvPrefix prefix) {
    String program = prefix.program();
    Dialect dialect = dialects.apply(program);
    PathMover mover = new PathMover(prefix.folder(), locate);
    List<String> arguments = prefix.rest().subList(1, prefix.rest().size());
    List<String> expanded = new ResponseFiles(dialect.options(), mover::locate).expand(arguments);
    List<Flag> flags = new ArrayList<>(prefix.flags());
    for (Flag flag : dialect.options().split(dialect.plain(expanded))) {
      // After a flag that names the language a source can have any name, so that it looks like a
      // value.
      boolean takesNoValue =
          flag.option().equals(Option.UNKNOWN) && flag.name().matches("-(f|no).*|.*-only");
      if (takesNoValue
          && flag.words().size() == 2
          && Files.isRegularFile(mover.locate(flag.value()))) {
        flag.words().forEach(word -> flags.add(dialect.options().flag(List.of(word))));
      } else {
        flags.add(flag);
      }
    }
    return new Invocation(dialect, program, flags);
  }

  private static boolean isSource(Flag flag, Invocation given, PathMover mover) {
    if (flag.isBinary()) {
      // Bitcode is the source where there is no other input.
      return flag.name().endsWith(".bc") && given.inputs().size() == 1;
    }
    return flag.isInput()
        && (SourceNames.isSource(flag.name())
            || (given.has(Role.LANGUAGE) && Files.isRegularFile(mover.locate(flag.name()))));
  }
}
