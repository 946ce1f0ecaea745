package offcut.toolchain.blame;

import java.util.List;
import java.util.Optional;
import offcut.core.ShellWords;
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

  /**
   * All that the compile says with more flags. It goes by a file, since a test's output is cut
   * short.
   */
  default String listing(List<String> flags) throws InterruptedException {
    return listingOf(command().plus(flags).arguments());
  }

  /** The same for any command line. */
  default String listingOf(List<String> words) throws InterruptedException {
    String file = "offcut-listing";
    List<String> line = ShellWords.inShell("exec \"$@\" 2>" + file, words.toArray(String[]::new));
    return run(List.of(line), Optional.of(file)).file().orElse("");
  }

  /**
   * For a gap between two builds: whether it is there between these two shell lines. Nothing if
   * that cannot be measured.
   */
  default Optional<Boolean> isWorse(String reference, String build) throws InterruptedException {
    return Optional.empty();
  }
}
