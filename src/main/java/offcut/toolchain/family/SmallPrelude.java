package offcut.toolchain.family;

import java.util.List;
import offcut.exec.Runner;
import offcut.toolchain.command.Command;

/**
 * Stands in for the header that a compiler puts before every source, where reading that takes most
 * of a test's time. It declares only what nearly every source needs.
 *
 * @param flags keep the usual header out
 */
public record SmallPrelude(List<String> flags, String text) {
  private static final String FILE = "offcut-prelude.h";

  public Command usedBy(Command command) {
    return command.plus(flags).plus("-include", FILE);
  }

  /** Puts the prelude into the folder of each test. */
  public Runner providedBy(Runner runner) {
    return request -> runner.run(request.withFile(FILE, text));
  }
}
