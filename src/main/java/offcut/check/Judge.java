package offcut.check;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.check.FaultVerdict.Fault;
import offcut.core.Defect;
import offcut.core.Finding;
import offcut.core.Location;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Runner;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.OutputComparison;
import offcut.oracle.ReferenceBuild;
import offcut.toolchain.Compiler;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.SourceNames;

/**
 * Says whose bug the failure of a program is.
 *
 * @param test with the reference, if a build is known under which the program works
 */
public record Judge(Checker checker, InterestingnessTest test, Source source) {
  /** A flaky result is run this often to see it fail once. */
  private static final int MOST_RUNS = 30;

  /** The verdict on a failure of a compile or a link, which no check of a program applies to. */
  public static FaultVerdict ofTool(Observation observed) {
    return FamilyTable.showsCrash(observed.output())
        ? new FaultVerdict(
            Fault.COMPILER, "a compiler must not crash, whatever its input", List.of())
        : FaultVerdict.unknown(
            "a tool fails without crashing, and offcut does not judge whether it is right to");
  }

  /**
   * The verdict before a reduction. It is never {@code compiler}, which only a result can show.
   *
   * @param right a run of the reference
   * @param onDevice whether the failing program has a device
   */
  public FaultVerdict ofOriginal(Observation failing, Optional<Outcome> right, boolean onDevice)
      throws InterruptedException {
    Examination examined = Examination.of(checker, test, source);
    Symptom symptom =
        new Symptom(
            test.failure(),
            failing,
            right.isPresent() ? right.map(this::printout) : bySequentialRun(examined));
    // A wrong output is known as such only beside a right one.
    boolean isKnownToFail = right.isPresent() || !test.failure().kind().comparesOutput();
    boolean hasFailure =
        isKnownToFail || (symptom.word().isPresent() && symptom.isFarWrongIn(failing));
    Optional<Finding> cause =
        hasFailure
            ? new CauseFinder(checker, test, source, examined, symptom, onDevice).find()
            : Optional.empty();
    if (cause.isPresent()) {
      return about(
          Fault.PROGRAM, withItsLike(cause.get(), examined).describe(), cause.get(), examined);
    }
    Optional<FaultVerdict> rounding =
        isKnownToFail
            ? new RoundingFinder(checker, test, source, examined, symptom).find()
            : Optional.empty();
    boolean failsWithNoReference = right.isEmpty() && isKnownToFail;
    if (rounding.isPresent()) {
      return rounding.get();
    } else if (failsWithNoReference && failsEverywhere(examined)) {
      String why =
          "it fails in the same way when another compiler builds it for the host, unoptimised and in order";
      return new FaultVerdict(
          Fault.PROGRAM,
          why,
          quote(examined.run().abortsAt().stream().toList()),
          "Debug it on the host.",
          Optional.empty(),
          examined.checks());
    }
    boolean failsChecked =
        failsWithNoReference && examined.findings().isEmpty() && showsFailure(examined.run());
    return new FaultVerdict(
        Fault.UNKNOWN,
        failsChecked
            ? "the checked program fails too, which points at the program, but no other compiler has confirmed that"
            : undecided(examined),
        examined.checks());
  }

  /** A finding that also names the other variables with the same defect on the same line. */
  private static Finding withItsLike(Finding finding, Examination examined) {
    List<Location> line = finding.places().stream().limit(1).toList();
    String subjects =
        Stream.concat(Stream.of(finding), examined.findings().stream())
            .filter(
                other ->
                    other.defect() == finding.defect()
                        && other.places().stream().limit(1).toList().equals(line))
            .map(Finding::subject)
            .filter(subject -> !subject.isEmpty())
            .distinct()
            .collect(joining("`, `"));
    return new Finding(finding.defect(), finding.what(), subjects, finding.places(), finding.key());
  }

  /** Where no build differs from the failing one, all may be wrong, as they are with a race. */
  private Optional<Printout> bySequentialRun(Examination examined) throws InterruptedException {
    if (!test.failure().kind().comparesOutput() || examined.findings().isEmpty()) {
      return Optional.empty();
    }
    Variation neutral = Variation.BASELINE.zeroed();
    Optional<Observation> one = checker.run(source, neutral).ended();
    Optional<Observation> other =
        one.isEmpty() ? one : checker.run(source, neutral.again()).ended();
    return other.map(
        run ->
            Printout.of(
                run.last().printed(),
                OutputComparison.ignoringNoiseIn(one.orElseThrow().last(), run.last(), 0)));
  }

  private boolean failsEverywhere(Examination examined) throws InterruptedException {
    Predicate<CheckedRun> fails = run -> run.isPortable() && showsFailure(run);
    return fails.test(examined.run()) && checker.byOtherCompilers(source).stream().anyMatch(fails);
  }

  private boolean showsFailure(CheckedRun run) {
    return run.ended()
        .filter(it -> test.failure().isShownBy(it) || test.failure().isResembledBy(it))
        .isPresent();
  }

  /** A compiler warns of a value that may be unset also where no run reads it so. */
  private static boolean isWarning(Finding finding) {
    return finding.defect() == Defect.UNINITIALISED && finding.key() == 0;
  }

  private static String undecided(Examination examined) {
    Optional<String> harmless =
        examined.findings().stream()
            .findFirst()
            .map(
                finding ->
                    (isWarning(finding) ? "the program may have " : "the program has ")
                        + finding.defect().words()
                        + finding.places().stream()
                            .limit(1)
                            .map(at -> " at " + SourceNames.withoutFolder(at.describe()))
                            .collect(joining())
                        + ", which was not seen to cause the failure");
    return harmless
        .or(
            () ->
                examined
                    .run()
                    .obstacle()
                    .map("the program could not be checked in full, since "::concat))
        .orElse("the program passes the checks");
  }

  /** How a build that may serve as the reference stands to the checked program. */
  public enum Agreement {
    AGREES,
    /** The checked program has a defect, or may rightly print something else on another machine. */
    UNCERTAIN,
    /** The checked program does not get to its end, or may be built from other code. */
    UNTOLD,
    DISAGREES
  }

  public Agreement agreementOf(Outcome reference, ReferenceBuild build)
      throws InterruptedException {
    CheckedRun run = checker.run(source, Variation.THOROUGH);
    if (run.ended().isEmpty()
        || (!run.agreesWith(reference.printed(), build.comparison())
            && Conditionals.of(test, build).mayDifferIn(source))) {
      return Agreement.UNTOLD;
    }
    // The checker's compiler may have a fault of its own, even when it does not optimise.
    Predicate<CheckedRun> agrees = one -> one.agreesWith(reference.printed(), build.comparison());
    if (agrees.test(run) || checker.byOtherCompilers(source).stream().anyMatch(agrees)) {
      return Agreement.AGREES;
    }
    boolean isCertain = run.isPortable() && run.findings().isEmpty();
    return isCertain ? Agreement.DISAGREES : Agreement.UNCERTAIN;
  }

  /**
   * Whether a program that was written from this one may take its place. It must have no kind of
   * defect that this one lacks, and must not merely round otherwise unless this one does.
   *
   * @param fault the verdict on this one
   */
  public boolean admits(InterestingnessTest other, Source program, Fault fault)
      throws InterruptedException {
    Runner runner = checker.compiler().runner();
    Checker own =
        new Checker(
            Compiler.ask(other.command().orElseThrow(), runner, other.timeout()),
            other,
            other.reference().map(ReferenceBuild::command));
    Examination examined = Examination.of(own, other, program);
    if (!examined.findings().isEmpty()
        && !Lists.transform(Examination.of(checker, test, source).findings(), Finding::defect)
            .containsAll(Lists.transform(examined.findings(), Finding::defect))) {
      return false;
    } else if (!fault.mayBeCompilers()) {
      return true;
    }
    ReferenceBuild good = other.reference().orElseThrow();
    Outcome right = runner.run(other.request(program, good.steps())).last();
    Symptom symptom =
        new Symptom(
            other.failure(),
            other.observe(program, runner),
            Optional.of(Printout.of(right.printed(), good.comparison())));
    return new RoundingFinder(own, other, program, examined, symptom).find().isEmpty();
  }

  /** The last verdict: {@code compiler} only for a result that passes every check. */
  public FaultVerdict ofResult() throws InterruptedException {
    Examination examined = Examination.of(checker, test, source);
    if (!examined.findings().isEmpty()) {
      Finding first = examined.findings().get(0);
      return about(Fault.UNKNOWN, "the result has " + first.describe(), first, examined);
    }
    Optional<String> doubt =
        examined.run().obstacle().map("the result could not be checked in full, since "::concat);
    doubt = doubt.isPresent() ? doubt : doubtOfReference(examined);
    return new FaultVerdict(
        doubt.isPresent() ? Fault.UNKNOWN : Fault.COMPILER,
        doubt.orElse(
            "the result passes every check, and the reference build does what the checked program does"),
        examined.checks());
  }

  private Optional<String> doubtOfReference(Examination examined) throws InterruptedException {
    if (test.reference().isEmpty()) {
      return Optional.of("no build is known under which the result works");
    }
    Runner runner = checker.compiler().runner();
    Outcome right = runner.run(test.request(source, test.reference().get().steps())).last();
    if (agreementOf(right, test.reference().get()) != Agreement.AGREES) {
      return Optional.of(
          "the reference build prints something else than the checked program, so the output may depend on the number of threads, on the device or on a conditional");
    }
    CheckedRun spread =
        checker.run(
            source,
            checker.isLowered() ? Variation.THOROUGH.spread().blind(true) : Variation.THOROUGH);
    if (examined.run().agreesWith(right.printed(), test.reference().get().comparison())
        && !spread.agreesWith(right.printed(), test.reference().get().comparison())) {
      return Optional.of("what the result prints depends on how its loops are shared out");
    }
    Observation failing = test.observe(source, runner);
    for (int run = 1;
        run < MOST_RUNS && failing.succeeded() && failing.last().printed().equals(right.printed());
        run++) {
      failing = test.observe(source, runner);
    }
    Symptom symptom = new Symptom(test.failure(), failing, Optional.of(printout(right)));
    return new RoundingFinder(checker, test, source, examined, symptom)
        .find()
        .map(rounding -> "the result may only round otherwise: " + rounding.cause());
  }

  private Printout printout(Outcome right) {
    return Printout.of(right.printed(), test.reference().orElseThrow().comparison());
  }

  private FaultVerdict about(Fault fault, String cause, Finding finding, Examination examined) {
    return new FaultVerdict(
        fault,
        cause,
        quote(finding.places()),
        "Likely fix: " + finding.defect().fix(),
        Optional.empty(),
        examined.checks());
  }

  private List<FaultVerdict.Quote> quote(List<Location> places) {
    return new UsersLines(test, source).quote(places);
  }
}
