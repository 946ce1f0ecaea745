package offcut.reduce;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.detect.DeviceProbe;
import offcut.exec.Runner;
import offcut.exec.RuntimeVariables;
import offcut.experiment.VariantRunner;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ReferenceBuild;
import offcut.oracle.TestOracle;
import offcut.search.SubsetSearch;
import offcut.search.Tester;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.Variant;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Steps;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.Driver;
import offcut.toolchain.family.Portability;
import offcut.toolchain.family.UsualFlags;

/** Drops the flags that the failure does not need, and makes the command portable. */
public final class CommandReducer {
  static final String STAGE = "command";

  private static final int MOST_INPUT_FILES = 20;

  private final Tester tester;
  private final List<Variant> kept;
  private final Source source;
  private VariantRunner variants;
  private InterestingnessTest test;
  private boolean mustStillLink;

  /** The source must go on passing under the kept variants of each shorter command. */
  public CommandReducer(Tester tester, VariantRunner variants, KnownFailure known, Source source) {
    this.tester = tester;
    this.variants = variants;
    this.source = source;
    kept = known.kept();
    test = known.shortest();
  }

  /** The test with the shortest command. */
  public InterestingnessTest run() throws InterruptedException {
    if (test.command().isEmpty()) {
      return test;
    }
    Compiler compiler = variants.compiler(command(), test);
    InterestingnessTest longest = test;
    Optional<Runner> cheaper =
        compiler
            .family()
            .fastTests()
            .smallPrelude()
            .map(prelude -> prelude.givenTo(command().program(), variants.runner()));
    if (cheaper.isPresent()
        && !test.runsProgram()
        && tester.test(new TestOracle(test, cheaper.get()), STAGE, source).reproduces()) {
      // A flag that can go with the compiler's small prelude can as a rule go without it too.
      VariantRunner usual = variants;
      variants = usual.on(cheaper.get());
      shorten(compiler);
      variants = usual;
      if (tester
          .test(new TestOracle(test, usual.runner()).and(usual.passing(kept, test)), STAGE, source)
          .reproduces()) {
        return test;
      }
      test = longest;
    }
    shorten(compiler);
    return test;
  }

  private void shorten(Compiler compiler) throws InterruptedException {
    takeFirst(compiler.unwrapped().stream().toList());
    reducePipeline(compiler);
    mergeSteps();
    // A link keeps its libraries, or it could not pass even under a compiler that is fixed.
    mustStillLink = command().links() && test.run().isEmpty() && variants.obstacle(test).isEmpty();
    Portability portability = compiler.family().driver().portability(compiler.driver());
    List<Flag> probes =
        portability.probes().stream().filter(flag -> !command().flags().contains(flag)).toList();
    if (test.reference().isEmpty() && !test.runsProgram()) {
      for (Function<Command, List<Command>> step : portability.steps()) {
        takeFirst(step.apply(command()));
      }
    }
    dropFlags(portability.kept());
    if (command().hasSeveralSteps() && mergeSteps()) {
      dropFlags(portability.kept());
    }
    dropFromEachStep(portability.kept());
    // The flags that turn the toolkit off can go again if it fails with this machine's toolkit too.
    take(without(test, probes::contains));
    dropLibraryOfMissingSymbol();
    dropInsistenceOnDevice();
    dropInputFiles();
  }

  /**
   * A device's link fails first, so only a link for the host tells whether that library is needed.
   */
  private void dropLibraryOfMissingSymbol() throws InterruptedException {
    InterestingnessTest fewer = without(test, this::mayDefineMissingSymbol);
    if (!fewer.equals(test)
        && variants.passing(List.of(Variant.OFFLOAD_OFF), fewer).test(source).reproduces()) {
      take(fewer);
    }
  }

  private boolean mayDefineMissingSymbol(Flag flag) {
    return UsualFlags.librariesFor(test.signature()).contains(flag.text());
  }

  /**
   * The variable that forbids a fall back to the host is idle once the result has no target region.
   */
  private void dropInsistenceOnDevice() throws InterruptedException {
    InterestingnessTest plain =
        test.withSteps(
            test.steps(), test.run().map(run -> run.unsetting(RuntimeVariables.OFFLOAD)));
    if (!plain.equals(test)
        && !DeviceProbe.isForDevice(command(), source)
        && tester.test(oracle(plain), STAGE, source).reproduces()) {
      test = plain;
    }
  }

  /** The attachment takes each input file that is left, and one may be private. */
  private void dropInputFiles() throws InterruptedException {
    Set<String> names = test.copies().keySet();
    Iterable<Set<String>> choices =
        Iterables.concat(
            List.of(names),
            Iterables.limit(Collections2.transform(names, Set::of), MOST_INPUT_FILES));
    for (Set<String> gone : choices) {
      InterestingnessTest fewer =
          test.copying(Maps.filterKeys(test.copies(), name -> !gone.contains(name)));
      if (!fewer.equals(test) && tester.test(oracle(fewer), STAGE, source).reproduces()) {
        test = fewer;
      }
    }
  }

  /** Delta-debugs the passes that the command names, if it names any. */
  private void reducePipeline(Compiler compiler) throws InterruptedException {
    Driver.Pipeline pipeline =
        compiler.family().driver().pipeline(compiler.running(command()).bench(source)).orElse(null);
    if (pipeline != null && failsWith(pipeline.keeping().apply(pipeline.passes()))) {
      List<Integer> needed =
          SubsetSearch.minimal(
              pipeline.passes(), tester.jobs(), kept -> failsWith(pipeline.keeping().apply(kept)));
      take(test.compiling(pipeline.keeping().apply(needed)));
    }
  }

  private boolean failsWith(Command other) throws InterruptedException {
    return oracle(test.compiling(other)).test(source).reproduces();
  }

  /**
   * Makes one command line of several steps, in both builds of a program. Returns whether it could.
   */
  private boolean mergeSteps() throws InterruptedException {
    if (!command().hasSeveralSteps()) {
      return false;
    }
    // The flags of a file that is now empty would only be in the way.
    List<String> texts = test.files().split(source.text());
    take(
        without(
            test,
            flag ->
                command().isSource(flag)
                    && texts.get(command().sources().indexOf(flag.name())).isBlank()));
    List<Command> merged = Steps.merged(command());
    for (int i = 0; i < merged.size(); i++) {
      int way = i;
      Optional<ReferenceBuild> reference =
          test.reference()
              .map(
                  good ->
                      good.compiling(
                          Steps.merged(good.command()).stream()
                              .skip(way)
                              .findFirst()
                              .orElse(good.command())));
      if (take(test.compiling(merged.get(i)).withReference(reference))) {
        return true;
      }
    }
    return false;
  }

  /** A flag that one step needs may be idle in the others. */
  private void dropFromEachStep(Predicate<Flag> stays) throws InterruptedException {
    for (int i = 0; command().hasSeveralSteps() && i < command().steps().size(); i++) {
      for (Flag flag : droppable().filter(stays.or(Flag::isInput).negate()).distinct().toList()) {
        take(
            test.compiling(
                command().droppingFrom(List.of(command().steps().get(i)), flag::equals)));
      }
    }
  }

  private void dropFlags(Predicate<Flag> stays) throws InterruptedException {
    InterestingnessTest before;
    do {
      before = test;
      List<Flag> flags = droppable().filter(stays.negate()).distinct().toList();
      List<Flag> unlikely = flags.stream().filter(CommandReducer::isUnlikely).toList();
      if (unlikely.size() < 2 || !take(without(test, unlikely::contains))) {
        dropAny(Lists.partition(flags, 1));
      }
      if (test.equals(before)) {
        // A value for another tool has a prefix of its own, as in -Xclang a -Xclang b.
        dropAny(
            IntStream.range(1, flags.size())
                .filter(i -> flags.get(i).name().equals(flags.get(i - 1).name()))
                .mapToObj(i -> flags.subList(i - 1, i + 1))
                .toList());
      }
    } while (!test.equals(before));
  }

  /** Finds the choices that can go by themselves, and drops them together, or else one by one. */
  private void dropAny(List<List<Flag>> choices) throws InterruptedException {
    List<Oracle> oracles =
        choices.stream().map(flags -> oracle(without(test, flags::contains))).toList();
    List<Boolean> canGo = tester.testWithEach(oracles, STAGE, source);
    List<List<Flag>> spare =
        IntStream.range(0, choices.size()).filter(canGo::get).mapToObj(choices::get).toList();
    if (!take(without(test, flag -> spare.stream().anyMatch(flags -> flags.contains(flag))))) {
      for (List<Flag> flags : spare) {
        take(without(test, flags::contains));
      }
    }
  }

  private Stream<Flag> droppable() {
    List<Flag> ofReference = test.reference().map(good -> good.command().flags()).orElse(List.of());
    Stream<Flag> unlikely = ofReference.stream().filter(CommandReducer::isUnlikely);
    return Stream.concat(command().flags().stream(), unlikely)
        .filter(flag -> !flag.name().equals(test.fileName()))
        // Without its level, or a flag that sets it apart, a build would be worse for another
        // reason.
        .filter(
            flag ->
                !test.comparesBuilds()
                    || (!flag.is(Role.LEVEL) && (ofReference.contains(flag) || isUnlikely(flag))))
        .filter(flag -> !flag.is(Role.ACTION) && !Targets.namesGpu(flag))
        // Without relocatable device code it is the assembler that misses a symbol, for another
        // reason.
        .filter(
            flag ->
                !flag.is(Role.RELOCATABLE)
                    || test.failure().diagnosis().linker() != Diagnosis.Linker.DEVICE)
        .filter(flag -> !mayDefineMissingSymbol(flag));
  }

  /** A flag goes from both builds of a program, so that they stay builds of the same one. */
  static InterestingnessTest without(InterestingnessTest test, Predicate<Flag> unwanted) {
    Predicate<Flag> inReference = unwanted.and(flag -> !flag.is(Role.LEVEL, Role.OUTPUT));
    return test.compiling(test.command().orElseThrow().dropping(unwanted))
        .withReference(
            test.reference().map(good -> good.compiling(good.command().dropping(inReference))));
  }

  private void takeFirst(List<Command> commands) throws InterruptedException {
    for (Command command : commands) {
      if (take(test.compiling(command))) {
        return;
      }
    }
  }

  private boolean take(InterestingnessTest candidate) throws InterruptedException {
    Optional<Command> reference = candidate.reference().map(ReferenceBuild::command);
    if (candidate.command().equals(test.command())
        && reference.equals(test.reference().map(ReferenceBuild::command))) {
      return true;
    }
    boolean holds = tester.test(oracle(candidate), STAGE, source).reproduces();
    test = holds ? candidate : test;
    return holds;
  }

  /** Never inconclusive: a later step cannot start if a dropped flag was what made its input. */
  private Oracle oracle(InterestingnessTest candidate) {
    Oracle strict =
        new TestOracle(candidate, variants.runner()).and(variants.passing(kept, candidate));
    List<Flag> left = candidate.command().orElseThrow().flags();
    boolean mayBreakLink =
        mustStillLink
            && !(command().flags().containsAll(left)
                && command().flags().stream()
                    .allMatch(flag -> left.contains(flag) || isForTheSource(flag)));
    return text ->
        strict.test(text).reproduces() && (!mayBreakLink || variants.obstacle(candidate).isEmpty())
            ? new Verdict.Reproduces()
            : new Verdict.Rejected();
  }

  private Command command() {
    return test.command().orElseThrow();
  }

  /** Such flags seldom matter to a self-contained source, and a real build has many. */
  private static boolean isUnlikely(Flag flag) {
    return flag.is(Role.PREPROCESSOR, Role.WARNING) || flag.isSetting();
  }

  /** The loss of such a flag cannot keep a program from linking. */
  private static boolean isForTheSource(Flag flag) {
    return flag.is(Role.PREPROCESSOR, Role.WARNING, Role.DEBUG, Role.STANDARD, Role.OUTPUT);
  }
}
