package offcut.check;

import static java.util.stream.Collectors.joining;
import static offcut.check.Variation.BASELINE;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import offcut.check.FaultVerdict.Fault;
import offcut.core.Source;
import offcut.exec.ParallelExecutor;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.family.Checks;

/** Tells whether two builds differ only as the language and the flags allow them to round. */
record RoundingFinder(
    Checker checker,
    InterestingnessTest test,
    Source source,
    Examination examined,
    Symptom symptom) {

  /** A device's library may be a few units in the last place from the host's. */
  private static final double MARGIN = 4;

  /** A value that is further off may be from an unstable computation, but may as well be a bug. */
  private static final double WIDEST_GAP = 0.01;

  Optional<FaultVerdict> find() throws InterruptedException {
    Optional<String> cause = symptom.isCrash() ? Optional.empty() : cause();
    if (cause.isEmpty()) {
      return Optional.empty();
    }
    Optional<Double> tolerance = gap().map(RoundingFinder::roundedUp);
    String advice =
        tolerance
            .map(
                gap ->
                    "The builds agree under --tolerance "
                        + BigDecimal.valueOf(gap).stripTrailingZeros().toPlainString()
                        + ".")
            .orElse("Let the program's own comparison allow for that.");
    return Optional.of(
        new FaultVerdict(
            Fault.ROUNDING, cause.get(), List.of(), advice, tolerance, examined.checks()));
  }

  private Optional<String> cause() throws InterruptedException {
    Checks flags = checker.compiler().family().checks();
    Command command = test.command().orElseThrow();
    Command exact = flags.withoutFastMath(command);
    if (!exact.equals(command) && isCuredBy(exact)) {
      String dropped =
          command.flags().stream()
              .filter(flag -> !exact.flags().contains(flag))
              .map(Flag::text)
              .distinct()
              .collect(joining(" "));
      return Optional.of(
          "the failure goes away without "
              + dropped
              + ", which lets the compiler change floating-point results");
    }
    boolean isSensitive = isSmall();
    if (checker.isLowered() && examined.run().ended().isPresent()) {
      List<CheckedRun> runs =
          new ParallelExecutor(2)
              .map(
                  List.of(BASELINE, BASELINE.rounding(1), BASELINE.rounding(-1)),
                  variation -> checker.run(source, variation));
      isSensitive =
          symptom.differs(runs.get(0), runs.get(1)) || symptom.differs(runs.get(0), runs.get(2));
      if (isSensitive
          && (isWithinBounds(runs)
              || symptom.differs(runs.get(0), checker.run(source, BASELINE.spread())))
          && (isSmall() || !test.failure().kind().comparesOutput() || gap().isEmpty())) {
        return Optional.of(
            "the value depends on how a parallel region rounds, and the order of a reduction and the last digit of a device's functions are free");
      }
    }
    boolean mayBeFused = isSensitive || (!checker.isLowered() && gap().isEmpty());
    return mayBeFused && isCuredBy(flags.withoutContraction(command))
        ? Optional.of(
            "the failure goes away when products are rounded before they are added, and the compiler is free to fuse the two")
        : Optional.empty();
  }

  private boolean isCuredBy(Command other) throws InterruptedException {
    return symptom.staysAway(test.compiling(other), source, checker.compiler().runner());
  }

  /**
   * Whether each wrong number is no further from the right one than rounding every operation of the
   * regions up, or down, takes it. That bounds what any order of those operations can do.
   */
  private boolean isWithinBounds(List<CheckedRun> runs) {
    List<Printout> printed =
        runs.stream().flatMap(run -> run.ended().stream()).map(symptom::printout).toList();
    if (printed.size() < runs.size() || gap().isEmpty()) {
      return false;
    }
    Printout wrong = symptom.printout(symptom.failing());
    Printout right = symptom.right().orElseThrow();
    return wrong
        .differences(right)
        .allMatch(
            i ->
                Math.abs(wrong.number(i) - right.number(i))
                    <= MARGIN * Math.abs(printed.get(1).number(i) - printed.get(2).number(i)));
  }

  /** Whether only real numbers are wrong, and those a little. */
  private boolean isSmall() {
    Printout wrong = symptom.printout(symptom.failing());
    return gap().isPresent()
        && symptom
            .right()
            .filter(
                right ->
                    wrong
                        .differences(right)
                        .allMatch(
                            i ->
                                wrong.isNearAt(i, right)
                                    || (wrong.isRealAt(i, right)
                                        && wrong.relativeGap(i, right) <= WIDEST_GAP)))
            .isPresent();
  }

  /** The largest relative gap, if the failure is that numbers differ and nothing else does. */
  private Optional<Double> gap() {
    Printout wrong = symptom.printout(symptom.failing());
    return symptom
        .right()
        .filter(any -> test.failure().kind().comparesOutput())
        .map(
            right ->
                wrong
                    .differences(right)
                    .mapToDouble(i -> wrong.relativeGap(i, right))
                    .max()
                    .orElse(Double.NaN))
        .filter(gap -> gap > 0);
  }

  /** Twice the gap, to one digit, since another run may round otherwise again. */
  private static double roundedUp(double gap) {
    return BigDecimal.valueOf(2 * gap).round(new MathContext(1, RoundingMode.UP)).doubleValue();
  }
}
