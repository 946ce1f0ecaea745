package offcut.detect;

import java.util.List;
import offcut.check.Judge;
import offcut.core.Source;
import offcut.exec.Outcome;
import offcut.oracle.InterestingnessTest;

/** Follows the confirmation of a failing program that has a reference. */
public interface ProgramWatcher {
  ProgramWatcher NONE = new ProgramWatcher() {};

  /**
   * Is asked as soon as there is a reference, and again if that gives way to another.
   *
   * @param failing a run of the program
   * @param right a run of the reference
   * @return the places in the command of the sources at fault; empty if any of them may be
   */
  default List<Integer> culprits(
      InterestingnessTest test, Source source, Outcome failing, Outcome right)
      throws InterruptedException {
    return List.of();
  }

  /** Is told of what checks the program. */
  default void judgedBy(Judge judge) {}
}
