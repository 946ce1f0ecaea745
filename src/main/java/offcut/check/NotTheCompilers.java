package offcut.check;

import offcut.oracle.InterestingnessTest;

/** Ends a run before its reduction, since its failure is the program's own, or only rounding. */
public final class NotTheCompilers extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient FaultVerdict verdict;
  private final transient InterestingnessTest test;
  private final String output;

  public NotTheCompilers(FaultVerdict verdict, InterestingnessTest test, String output) {
    super(verdict.cause());
    this.verdict = verdict;
    this.test = test;
    this.output = output;
  }

  public FaultVerdict verdict() {
    return verdict;
  }

  public InterestingnessTest test() {
    return test;
  }

  /** What the failing run has printed. */
  public String output() {
    return output;
  }
}
