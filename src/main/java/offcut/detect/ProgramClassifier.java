package offcut.detect;

import static offcut.core.OffcutException.nothingToReduce;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Optional;
import java.util.Set;
import offcut.check.Checker;
import offcut.check.FaultVerdict;
import offcut.check.FaultVerdict.Fault;
import offcut.check.Judge;
import offcut.check.Judge.Agreement;
import offcut.check.NotTheCompilers;
import offcut.core.OffcutException;
import offcut.core.Progress;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.detect.ReferenceFinder.Good;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Step;
import offcut.exec.Step.Limits;
import offcut.oracle.Failure;
import offcut.oracle.FailureKind;
import offcut.oracle.FirstRun;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Targets;
import offcut.toolchain.message.RunMessages;

/** For a program that has run: finds its reference build, and gives the verdict on its failure. */
final class ProgramClassifier {
  /** A test, or else the reason why this run shows no failure. */
  record Result(Optional<InterestingnessTest> test, FaultVerdict verdict, String whyNoFailure) {}

  private final Compiler compiler;
  private final InterestingnessTest draft;
  private final Source original;
  private final TestOptions options;
  private final Progress progress;
  private final boolean lacksDevice;
  private final boolean onDevice;
  private final Set<Fault> stopsAt;
  private final ReferenceFinder references;
  private Checker checker;
  private final ProgramWatcher watcher;

  ProgramClassifier(
      Compiler compiler,
      InterestingnessTest draft,
      Source original,
      TestOptions options,
      Progress progress,
      boolean lacksDevice,
      Set<Fault> stopsAt,
      ProgramWatcher watcher)
      throws InterruptedException {
    this.watcher = watcher;
    onDevice = DeviceProbe.isForDevice(compiler.command(), original) && !lacksDevice;
    this.compiler = compiler;
    this.draft = draft;
    this.original = original;
    this.options = options;
    this.progress = progress;
    this.lacksDevice = lacksDevice;
    this.stopsAt = stopsAt;
    references =
        new ReferenceFinder(
            compiler, draft, original, options, progress, onDevice, new HashMap<>());
    checker = new Checker(compiler, draft, options.running().reference());
  }

  Result classify(FirstRun run, Failure failure) throws InterruptedException {
    FailureKind kind = failure.kind();
    Outcome failing = run.observed().last();
    ReferenceFinder.Demand differs =
        it -> kind.comparesOutput() ? !it.printsAs(failing) : !failure.isShownBy(it.runs());
    Optional<Good> good = references.first(differs, !kind.comparesOutput());
    if (options.match().isEmpty()) {
      requireOtherCause(failing, good);
    }
    // A reference that works in the same sandbox shows that the sandbox is not what fails.
    if (good.isEmpty() && !run.observed().denied().isEmpty() && !failing.succeeded()) {
      throw deniedIn(run.observed());
    }
    FaultVerdict verdict = judge(run, kind, good);
    Optional<String> whyNeeded = kind.withoutReference();
    if (good.isPresent() && verdict.fault() == Fault.UNKNOWN) {
      Optional<Good> trusted =
          trusted(good.get(), differs, new Judge(checker, testOf(run, kind, good), original));
      if (!trusted.equals(good)) {
        good = trusted;
        verdict = judge(run, kind, good);
        whyNeeded =
            whyNeeded.map(
                any ->
                    "Each build that prints something else disagrees with the checked sequential program, so it cannot be the reference. If that build is the wrong one, put it after --; --anyway takes it all the same.");
      }
    }
    if (good.isEmpty() && (whyNeeded.isPresent() || options.running().reference().isPresent())) {
      return new Result(
          Optional.empty(),
          verdict,
          whyNeeded.orElse("The reference's output matches --match too."));
    } else if (good.isEmpty()) {
      progress.note(
          "Warning: the program works under no other optimisation level, nor with offload off. With no reference the result may fail through a bug of its own; give --reference if a good compiler exists.");
    }
    InterestingnessTest test = testOf(run, kind, good);
    return new Result(
        Optional.of(good.isPresent() ? references.addTo(test, good.get()) : test), verdict, "");
  }

  private FaultVerdict judge(FirstRun run, FailureKind kind, Optional<Good> good)
      throws InterruptedException {
    InterestingnessTest test = testOf(run, kind, good);
    if (good.isPresent()) {
      checker =
          checker.focusedOn(
              watcher.culprits(test, original, run.observed().last(), good.get().run()));
    }
    progress.stage("checking");
    Judge judge = new Judge(checker, test, original);
    watcher.judgedBy(judge);
    FaultVerdict verdict = judge.ofOriginal(run.observed(), good.map(Good::run), onDevice);
    if (stopsAt.contains(verdict.fault())) {
      throw new NotTheCompilers(verdict, test, run.observed().last().output());
    }
    return verdict;
  }

  /**
   * The first build that agrees with the checked program. A lower level may be wrong too, in
   * another way. The build that was found stays if the checker cannot be sure, or the user insists.
   */
  private Optional<Good> trusted(Good found, ReferenceFinder.Demand differs, Judge judge)
      throws InterruptedException {
    Agreement agreement = judge.agreementOf(found.run(), found.build());
    boolean isGiven = found.name().isEmpty();
    if (agreement == Agreement.AGREES
        || agreement == Agreement.UNTOLD
        || !stopsAt.contains(Fault.PROGRAM)
        || (isGiven && agreement == Agreement.UNCERTAIN)) {
      return Optional.of(found);
    }
    Optional<Good> other =
        references.firstUsual(
            it ->
                differs.isMetBy(it) && judge.agreementOf(it.run(), it.build()) == Agreement.AGREES,
            true);
    if (isGiven) {
      progress.note(
          "The build of --reference disagrees with the checked sequential program"
              + (other.isPresent()
                  ? ", so it is not used."
                  : ", and no other build agrees with that."));
    }
    return other.isPresent() || (agreement == Agreement.DISAGREES && !isGiven)
        ? other
        : Optional.of(found);
  }

  /** The test with the limits for its candidates, and with the reference as it was found. */
  private InterestingnessTest testOf(FirstRun run, FailureKind kind, Optional<Good> good) {
    Outcome failing = run.observed().last();
    // The reference's output shows which of the program's lines belong to the failure.
    String goodOutput = good.map(build -> build.run().output()).orElse("");
    Failure expected = new Failure(kind, kind.detect(run.comparedWith(goodOutput)).orElseThrow());
    Outcome working = good.map(Good::run).orElse(failing);
    Duration slower = Comparators.max(failing.time(), working.time());
    Limits usual = options.programLimits(slower, Math.max(failing.memory(), working.memory()));
    Limits limits = new Limits(run.hang().orElse(usual.time()), usual.memory());
    Duration goodTime = good.map(build -> build.runs().time()).orElse(Duration.ZERO);
    Duration timeout = options.timeoutAfter(run.observed().time().plus(goodTime));
    Optional<Step> limited =
        draft.run().map(step -> (onDevice ? step.onDevice() : step).within(limits));
    return draft
        .withSteps(draft.steps(), limited)
        .expecting(expected, timeout)
        .withReference(good.map(Good::build));
  }

  /** A program may go on without its device, and fail or print something else for that reason. */
  private void requireOtherCause(Outcome run, Optional<Good> good) {
    Optional<String> obstacle = RunMessages.cannotRunHere(run.output());
    if (obstacle.isPresent()
        && good.flatMap(build -> RunMessages.cannotRunHere(build.run().output())).isEmpty()) {
      throw cannotRun(obstacle.get());
    }
    // Kernels do not fall back to the host. Only a build that has them too, and that works all the
    // same, shows that they do not matter.
    if (lacksDevice
        && Targets.hasKernels(compiler.command())
        && good.filter(build -> Targets.hasKernels(build.build().command())).isEmpty()) {
      throw cannotRun("there is no device for its kernels");
    }
  }

  static OffcutException deniedIn(Observation observed) {
    String folder = ShellWords.quote(Collections.min(observed.denied()));
    return nothingToReduce(
        "The sandbox has denied your command a write to "
            + folder
            + ", so its failure here need not be yours; give --allow-write "
            + folder
            + ".");
  }

  static OffcutException cannotRun(String obstacle) {
    String problem = "The program cannot run on this machine (" + obstacle.strip() + ")";
    return nothingToReduce(problem + "; if that is the failure, name it with --match.");
  }
}
