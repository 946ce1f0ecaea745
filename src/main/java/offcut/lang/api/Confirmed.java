package offcut.lang.api;

import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.message.FaultClues;

/**
 * A failure of a compiler's command, as its first run has shown it.
 *
 * @param test the user's command, among the user's files
 */
public record Confirmed(
    Compiler compiler, InterestingnessTest test, Constraints constraints, FaultClues clues) {
  /** The test for a source that needs neither the files beside it nor those of {@code -include}. */
  public InterestingnessTest alone() {
    // Fortran is cut while it still uses its compiled modules, which may lie beside it.
    return compiler.command().hasFortranSource()
        ? test
        : test.compiling(compiler.command()).withoutForcedIncludes();
  }
}
