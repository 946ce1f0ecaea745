package offcut.triage;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import offcut.pipeline.RunSettings;
import offcut.toolchain.Command;

/**
 * One file or test that fails.
 *
 * @param isTelling whether failures with its signature can be taken to have one cause
 * @param ways to reduce it, the best first; none if it is only listed
 */
public record Casualty(
    String name, Ailment kind, String signature, boolean isTelling, Duration cost, List<Way> ways) {
  /**
   * A command that should fail as the file or test did.
   *
   * @param dependencies files that its program reads, by name
   */
  public record Way(Command command, RunSettings running, Map<String, String> dependencies) {}

  Casualty by(List<Way> others) {
    return new Casualty(name, kind, signature, isTelling, cost, others);
  }

  /** Lists it with a reason, in place of reducing it. */
  Casualty onlyListed(String reason) {
    return new Casualty(name, kind, signature + " (" + reason + ")", true, cost, List.of());
  }
}
