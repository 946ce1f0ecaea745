package offcut.oracle;

import java.util.List;
import offcut.exec.Step;
import offcut.toolchain.Mappings;

/**
 * The good build of a failing program, under which every candidate must work.
 *
 * @param guards builds and runs of the same program that must work too, and print the same
 * @param widensMappings whether the failure must also survive {@link Mappings#widen}
 */
public record Reference(
    Step compile,
    Step run,
    List<List<Step>> guards,
    Comparison comparison,
    boolean widensMappings) {
  /** It runs twice, since a program whose output changes is no witness. */
  public List<Step> steps() {
    return List.of(compile, run, run);
  }
}
