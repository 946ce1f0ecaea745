package offcut.detect;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.detect.ReferenceFinder.Good;
import offcut.exec.IoSupplier;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.ParallelExecutor;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.exec.Step.Limits;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ReferenceBuild;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.Guard;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.RunMessages;
import offcut.toolchain.message.Signature;

/** Finds the guards that the original passes, and so that every candidate must pass too. */
record GuardFinder(
    InterestingnessTest test,
    Source original,
    Runner runner,
    TestOptions options,
    Progress progress) {
  /**
   * The steps of each, in as few builds as possible.
   *
   * @param built the good build that the sanitizers are added to
   * @param reference the test's reference, if the failing program runs on a device
   */
  List<List<Step>> find(CompilerFamily family, Good built, Optional<Good> reference)
      throws InterruptedException {
    List<IoSupplier<List<List<Step>>>> both =
        List.of(
            () -> ofBuild(family, built),
            () -> reference.isPresent() ? ofDevice(family, reference.get()) : List.of());
    return new ParallelExecutor(2)
        .map(both, IoSupplier::get).stream().flatMap(List::stream).toList();
  }

  private List<List<Step>> ofBuild(CompilerFamily family, Good good) throws InterruptedException {
    Command command = good.build().command();
    List<List<Step>> guards = new ArrayList<>();
    List<Guard> passed = new ArrayList<>();
    Optional<Guard> optimiser = family.guards().optimiserGuard(command);
    if (optimiser.isPresent()) {
      List<Step> steps = stepsOf(List.of(optimiser.get()), good);
      Observation observed = observe(steps);
      if (observed.succeeded() && good.printsAs(observed.last())) {
        passed.add(optimiser.get());
      } else if (observed.outcomes().size() > 1) {
        // The failure shows at that level too, so that build is made and not run.
        guards.add(steps.subList(0, 1));
      }
    }
    keepPassing(family.guards().buildGuards(command), passed, good).ifPresent(guards::add);
    return guards;
  }

  /** These watch the reference if that runs on the device, and else the failing build itself. */
  private List<List<Step>> ofDevice(CompilerFamily family, Good good) throws InterruptedException {
    List<Guard> guards = family.guards().deviceGuards(test.command().orElseThrow());
    if (guards.isEmpty()) {
      return List.of();
    }
    if (good.build().run().isKeptOnHost()) {
      return test.failure().isHang() ? List.of() : ofFailingBuild(guards.get(0));
    }
    return new ParallelExecutor(guards.size())
        .map(guards, guard -> keepPassing(List.of(guard), new ArrayList<>(), good)).stream()
            .flatMap(Optional::stream)
            .toList();
  }

  private List<List<Step>> ofFailingBuild(Guard guard) throws InterruptedException {
    Step run = test.run().orElseThrow();
    Step watched =
        run.behind(guard.wrapper())
            .setting(Guard.OF_FAILING_BUILD)
            .within(Limits.of(run.limits().orElseThrow().time().multipliedBy(5)));
    List<Step> steps = List.of(test.steps().get(0), watched);
    Observation observed = observe(steps);
    if (observed.status() != Guard.FINDING && !observed.wasStopped()) {
      return List.of(steps);
    }
    progress.note(
        "Guard left out: the failing build of the original does not pass " + guard.name() + ".");
    return List.of();
  }

  /** Adds to {@code passed} by bisection, and returns the steps that check all of those. */
  private Optional<List<Step>> keepPassing(List<Guard> guards, List<Guard> passed, Good good)
      throws InterruptedException {
    List<Step> steps = stepsOf(Iterables.concat(passed, guards), good);
    Observation observed = observe(steps);
    Outcome run = observed.last();
    if (run.succeeded() && good.printsAs(run)) {
      passed.addAll(guards);
      return Optional.of(
          List.of(
              steps.get(0), steps.get(1).within(options.programLimits(run.time(), run.memory()))));
    }
    if (guards.size() == 1) {
      Optional<Signature> abort = RunMessages.abortOf(run).filter(Signature::quotesOutput);
      String cause = abort.map(it -> ": " + it.text()).orElse(Diagnostics.quoteCause(observed));
      String note = "Guard left out: the original does not pass " + guards.get(0).name();
      progress.note(note + (run.succeeded() ? ": it prints something else." : cause));
      return Optional.empty();
    }
    int half = guards.size() / 2;
    Optional<List<Step>> first = keepPassing(guards.subList(0, half), passed, good);
    return keepPassing(guards.subList(half, guards.size()), passed, good).or(() -> first);
  }

  /** The reference's compile and run, with the flags and wrappers of these guards. */
  private static List<Step> stepsOf(Iterable<Guard> guards, Good good) {
    List<String> flags = new ArrayList<>();
    List<String> run = new ArrayList<>();
    guards.forEach(guard -> flags.addAll(guard.flags()));
    guards.forEach(guard -> run.addAll(guard.wrapper()));
    ReferenceBuild build = good.build();
    run.addAll(build.run().arguments());
    Command warning = build.command().without(Role.NO_WARNINGS).withSourceFolders();
    Limits limits = Limits.of(good.run().time().multipliedBy(50).plusSeconds(2));
    return List.of(
        Compiler.step(warning.plus(flags)),
        build.run().running(run).setting(Guard.ENVIRONMENT).within(limits));
  }

  private Observation observe(List<Step> steps) throws InterruptedException {
    return runner.run(test.request(original, steps));
  }
}
