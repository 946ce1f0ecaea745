package offcut.detect;

import static offcut.core.OffcutException.nothingToReduce;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offcut.check.FaultVerdict;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.detect.kind.Worse;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.OutputComparison;
import offcut.oracle.ReferenceBuild;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.FaultClues;
import offcut.toolchain.message.Signature;

/**
 * Measures the user's two builds for {@code --worse}, and makes the test for the gap between them.
 */
record GapFinder(Compiler compiler, Source original, TestOptions options, Progress progress) {
  /** A smaller gap in time or memory is noise, whatever its ratio. */
  private static final Map<String, Double> NOISE = Map.of("time", 0.2, "memory", 20.0);

  private static final double NOISY_RATIO = 1.2;

  /**
   * A gap in time or memory shrinks with the source, so a candidate need not keep more of it than
   * this. Each accepted test lasts until it has shown its gap.
   */
  private static final Map<String, Double> ENOUGH = Map.of("time", 0.25, "memory", 100.0);

  FirstFailure find(RunOptions.Measure wanted) throws InterruptedException {
    Signature.Gap any = new Signature.Gap(wanted.name(), "", 0, 0);
    Compiler other =
        Compiler.ask(
            options.running().reference().orElseThrow(), compiler.runner(), compiler.timeout());
    other.command().steps().forEach(step -> Executables.requireCompiler(step.program()));
    Command good = other.command().withSourceFolders();
    Step compile = Compiler.step(good);
    InterestingnessTest draft =
        FailureClassifier.draft(compiler.command(), options)
            .withReference(
                Optional.of(
                    new ReferenceBuild(good, compile, compile, new OutputComparison(0, Set.of()))));
    Observation observed =
        Worse.measuring(draft, wanted.name(), "").observe(original, compiler.runner());
    Worse.Figures figures =
        Worse.Figures.in(observed.output())
            .orElseThrow(
                () ->
                    nothingToReduce(
                        observed.output().contains("share no kernel")
                            ? "The two builds have no kernel in common whose figures offcut can read. That takes code for an AMD or NVIDIA GPU, and for the latter ptxas."
                            : "--worse needs two builds that succeed, and one does not"
                                + Diagnostics.quoteCause(observed)));
    double gap = figures.value() - figures.reference();
    double ratio = figures.value() / Math.max(figures.reference(), any.isOfCompile() ? 0.01 : 1);
    if (gap <= NOISE.getOrDefault(wanted.name(), 0.0)
        || figures.value()
            < figures.reference() * wanted.ratio().orElse(any.isOfCompile() ? NOISY_RATIO : 1)) {
      throw nothingToReduce(
          "Nothing is clearly worse. It has measured " + figures.describe() + ".");
    }
    // Against a reference of 0 there is no ratio to halve.
    double least =
        wanted.ratio().orElse(figures.reference() == 0 ? 2 : Math.max(1, (1 + ratio) / 2));
    double difference = Math.min(gap / 2, ENOUGH.getOrDefault(wanted.name(), Double.MAX_VALUE));
    if (wanted.ratio().isPresent() && figures.reference() > 0 && !any.isOfCompile()) {
      difference = Math.min(difference, Math.max(2, figures.reference() * (least - 1)));
    }
    progress.note(
        "Measured "
            + figures.describe()
            + ". A result must have "
            + Worse.plain(least)
            + " times as much, and "
            + Worse.plain(difference)
            + " more.");
    return new FirstFailure(
        draft.expecting(
            Worse.failure(new Signature.Gap(wanted.name(), figures.kernel(), least, difference)),
            options.timeoutAfter(observed.time())),
        false,
        FaultClues.NONE,
        FaultVerdict.unknown("a larger figure may be a fair price for something else"),
        observed.output());
  }
}
