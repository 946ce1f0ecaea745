package offcut.toolchain.command;

import static java.util.stream.Collectors.joining;

import java.util.List;
import offcut.core.Text;

/** The headers that a command includes by itself, which a self-contained source must hold. */
public final class ForcedIncludes {
  private ForcedIncludes() {}

  /** The lines that do the same at the top of a source, one char for each byte. */
  public static String lines(Command command) {
    return command
        .values(Role.FORCED_INCLUDE)
        .distinct()
        .map(header -> Text.encode("#include \"" + header + "\"\n"))
        .collect(joining());
  }

  /** A command line in this dialect without them. */
  public static List<String> without(List<String> line, Dialect dialect) {
    return dialect.options().split(line).stream()
        .filter(flag -> !flag.is(Role.FORCED_INCLUDE))
        .flatMap(flag -> flag.words().stream())
        .toList();
  }
}
