package offcut.toolchain.upstream;

import java.util.Optional;
import offcut.exec.Step;
import offcut.toolchain.command.Command;
import offcut.toolchain.job.Workbench;

/**
 * A result of one file and one compile, of which a regression test is made.
 *
 * @param name the file's name in the output folder
 * @param lineComment what starts a comment in its language
 * @param run the step after the compile: the program, or a later tool
 * @param expected what the program should print
 * @param comparesOutput whether only that output shows the failure
 * @param ir reduced IR that fails in the same way, which starts with the line that runs it
 * @param good the newest compiler under which the result passes
 */
public record TestCase(
    Workbench bench,
    String name,
    String source,
    String lineComment,
    Optional<Step> run,
    boolean hangs,
    boolean failsInAssembler,
    String expected,
    boolean comparesOutput,
    Optional<String> ir,
    Optional<Workbench> good) {

  public Command command() {
    return bench.command();
  }
}
