package offcut.toolchain.blame;

import java.util.List;
import java.util.Optional;
import offcut.exec.Observation;
import offcut.toolchain.command.Command;

/** Runs variations of a failing case, for a family that looks for the pass at fault. */
public interface Trials {
  Command command();

  /** What the failing step prints. */
  String output();

  /** Whether the failure is that of a program on a device. */
  boolean runsOnDevice();

  /** The steps after the compile, unless one is a program. */
  Optional<List<String>> laterTool();

  /** For each set of flags, whether the case passes with it. All are false once the time is up. */
  List<Boolean> passWithEach(List<List<String>> flagSets) throws InterruptedException;

  default boolean passesWith(List<String> flags) throws InterruptedException {
    return passWithEach(List.of(flags)).get(0);
  }

  /** Runs command lines beside the source until one fails, and brings back the wanted file. */
  Observation run(List<List<String>> lines, Optional<String> wanted) throws InterruptedException;

  default Observation compile(List<String> flags) throws InterruptedException {
    return run(List.of(command().plus(flags).arguments()), Optional.empty());
  }

  /** The jobs that the driver runs for the command with these flags. */
  List<List<String>> jobs(List<String> flags) throws InterruptedException;
}
