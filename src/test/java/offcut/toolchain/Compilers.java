package offcut.toolchain;

import static org.junit.jupiter.api.Assertions.fail;

import java.time.Duration;
import java.util.List;
import offcut.exec.Runner;
import offcut.toolchain.command.Command;
import offcut.toolchain.job.DriverJobs;

/** Compilers that are known by their names alone, and never run. */
public final class Compilers {
  private Compilers() {}

  public static Compiler of(Command command, Runner runner) {
    return new Compiler(
        command,
        FamilyTable.of(command, ""),
        new DriverJobs(List.of()),
        runner,
        Duration.ofSeconds(1));
  }

  public static Compiler of(Command command) {
    return of(command, request -> fail("nothing should run"));
  }
}
