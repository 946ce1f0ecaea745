package offcut.check;

import offcut.oracle.InterestingnessTest;

/** Ends a run before its reduction, since its failure is the program's own, or only rounding. */
public final class NotTheCompilers extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient FaultVerdict verdict;
  private final transient InterestingnessTest test;

  public NotTheCompilers(FaultVerdict verdict, InterestingnessTest test) {
    super(verdict.cause());
    this.verdict = verdict;
    this.test = test;
  }

  public FaultVerdict verdict() {
    return verdict;
  }

  public InterestingnessTest test() {
    return test;
  }
}
