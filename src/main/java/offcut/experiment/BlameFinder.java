package offcut.experiment;

import java.util.List;
import java.util.Optional;
import offcut.core.Source;
import offcut.core.Text;
import offcut.detect.kind.Worse;
import offcut.exec.Observation;
import offcut.exec.ParallelExecutor;
import offcut.exec.Request;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.Variant;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.blame.Trials;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.Signature;
import offcut.toolchain.message.ToolMessages;

/** Finds the job, the stage and the pass at fault in a failing source, reduced or not. */
public final class BlameFinder implements Trials {

  private final InterestingnessTest test;
  private final Source source;
  private final VariantRunner variants;
  private final ParallelExecutor executor;
  private final Budget budget;
  private String output = "";

  public BlameFinder(
      InterestingnessTest test,
      Source source,
      VariantRunner variants,
      ParallelExecutor executor,
      Budget budget) {
    this.test = test;
    this.source = source;
    this.variants = variants;
    this.executor = executor;
    this.budget = budget;
  }

  public Blame find() throws InterruptedException {
    Blamer blamer = variants.compiler(command(), test).family().blamer();
    String signature = test.signature();
    if (test.failure().signature() instanceof Signature.Gap gap) {
      return blamer
          .ofGap(this, gap, test.reference().orElseThrow().command())
          .orElse(Blame.of(!gap.isOfCompile(), Blame.Stage.UNKNOWN, ""));
    }
    if (test.runsProgram()) {
      return inTime(blamer).orElse(withoutPass());
    }
    output = Text.decode(test.observe(source, variants.runner()).last().output());
    boolean onDevice = ToolMessages.isOfDevice(output);
    boolean crashes = FamilyTable.showsCrash(output);
    if (!crashes && ToolMessages.isOfAssemblerOrLinker(signature + "\n" + output)) {
      boolean isAssembler = ToolMessages.isAssemblersError(output);
      return Blame.of(onDevice, isAssembler ? Blame.Stage.ASSEMBLER : Blame.Stage.LINKER, "")
          .in(blamer.libraryOf(signature.replaceFirst(".*: ", ""), this));
    }
    Blame running = blamer.ofCompile(this);
    return running.stage().compareTo(Blame.Stage.OPTIMISER) < 0
        ? running
        : inTime(blamer).map(running::after).orElse(running);
  }

  /**
   * The same for the result of this input. A result that reads an unset value may be right by
   * chance until some pass has run, so no optional pass is blamed where the input fails without
   * any.
   */
  public Blame findFor(Investigation.Original original) throws InterruptedException {
    Variant lowest =
        new Variant(
            Variant.Axis.OPT,
            variants.compiler(command(), test).family().variants().levels().get(0));
    boolean isChance =
        test.runsProgram()
            && !test.comparesBuilds()
            && variants.passing(List.of(lowest), test).test(source).reproduces()
            && original.failsUnder(lowest, variants, budget);
    return isChance ? withoutPass() : find();
  }

  /** With no optional pass to blame, what is left is the lowering of the source, or its runtime. */
  private Blame withoutPass() {
    return Blame.of(
        runsOnDevice(),
        ToolMessages.isOfRuntime(test.signature()) ? Blame.Stage.RUNTIME : Blame.Stage.FRONT_END,
        "");
  }

  /**
   * A bisection that ran out of time has taken untried steps for failures, so it counts for
   * nothing.
   */
  private Optional<Blame> inTime(Blamer blamer) throws InterruptedException {
    Optional<Blame> found = blamer.bisect(this);
    return found.filter(blame -> budget.allows("the bisection of the passes"));
  }

  @Override
  public Command command() {
    return test.command().orElseThrow();
  }

  @Override
  public String output() {
    return output;
  }

  @Override
  public boolean runsOnDevice() {
    return test.usesDevice();
  }

  @Override
  public Optional<List<String>> laterTool() {
    return test.run().filter(step -> !step.isProgram()).map(Step::arguments);
  }

  @Override
  public List<Boolean> passWithEach(List<List<String>> flagSets) throws InterruptedException {
    return executor.map(
        flagSets,
        flags ->
            budget.allows("the bisection of the passes")
                && variants.run(test.compiling(command().plus(flags)), source).passes());
  }

  @Override
  public Observation run(List<List<String>> lines, Optional<String> wanted)
      throws InterruptedException {
    Request request =
        test.request(source, lines.stream().map(test.steps().get(0)::running).toList());
    return variants.runner().run(wanted.map(request::wanting).orElse(request));
  }

  @Override
  public List<List<String>> jobs(List<String> flags) throws InterruptedException {
    return variants.compiler(command(), test).jobs(command().plus(flags));
  }

  @Override
  public Optional<Boolean> isWorse(String reference, String build) throws InterruptedException {
    if (!budget.allows("the bisection of the passes")) {
      return Optional.empty();
    }
    List<String> line = Worse.line((Signature.Gap) test.failure().signature(), reference, build);
    Observation observed = run(List.of(line), Optional.empty());
    boolean isWorse = test.failure().isShownBy(observed);
    return Optional.of(isWorse).filter(any -> isWorse || observed.succeeded());
  }
}
