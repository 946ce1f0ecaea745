package offcut.experiment;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import offcut.check.FaultVerdict;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.api.Language;
import offcut.oracle.InterestingnessTest;
import offcut.store.ResultFiles;
import offcut.toolchain.Variant;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.Signature;

/**
 * The result that a report is about.
 *
 * @param name its file's name in the output folder
 * @param transcript what its command prints
 * @param rate the share of runs in which it fails
 * @param compilers those that the user has named for comparison
 * @param slipped the variants under which the original passes and it does not
 * @param environment the variables for offload runtimes that it needs
 */
public record ReducedCase(
    Source source,
    String name,
    Language language,
    Constraints constraints,
    InterestingnessTest test,
    Transcript transcript,
    double rate,
    List<String> compilers,
    List<Variant> slipped,
    FaultVerdict verdict,
    Map<String, String> environment) {

  /** The text of each of its files, by name. */
  public Map<String, String> files() {
    Map<String, String> files =
        new LinkedHashMap<>(new ResultFiles(Path.of(""), name, test.files()).texts(source));
    test.emptyFiles(source, name).forEach(empty -> files.put(empty, ""));
    return files;
  }

  /**
   * Whether it is only a program that fails its own check under every build that is known, as any
   * wrong program does.
   */
  public boolean isUnfounded() {
    return test.reference().isEmpty()
        && test.failure().signature() instanceof Signature.FailedCheck;
  }

  Command command() {
    return test.command().orElseThrow();
  }
}
