package offcut.oracle;

import java.util.List;
import offcut.exec.Step;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.ForcedIncludes;
import offcut.toolchain.command.Role;

/**
 * The good build of a failing program, under which every candidate must work.
 *
 * @param command as the user would type it; {@code compile} is how a test runs it
 */
public record ReferenceBuild(Command command, Step compile, Step run, OutputComparison comparison) {
  public ReferenceBuild compiling(Command other) {
    return new ReferenceBuild(
        other, compile.runningAll(other.lines(other.fileName())), run, comparison);
  }

  public List<Step> steps() {
    return List.of(compile, run);
  }

  ReferenceBuild withoutForcedIncludes() {
    Step bare = compile.changingLines(line -> ForcedIncludes.without(line, command.dialect()));
    return new ReferenceBuild(command.without(Role.FORCED_INCLUDE), bare, run, comparison);
  }
}
