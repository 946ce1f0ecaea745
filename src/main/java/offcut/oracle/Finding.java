package offcut.oracle;

import java.util.List;
import java.util.Optional;
import offcut.toolchain.Command;

/**
 * A failure as a person would run it.
 *
 * @param command the failing compile; there is none where a test script decides
 * @param reference the good compile, for the failure of a program
 */
public record Finding(
    Optional<Command> command, Optional<Command> reference, Reproducer reproducer) {
  public String signature() {
    return reproducer.expectation().signature();
  }

  /** The compile of a result of this name, or the test. */
  public List<String> arguments(String resultName) {
    return command
        .map(compile -> compile.on(resultName))
        .orElse(reproducer.steps().get(0).arguments());
  }
}
