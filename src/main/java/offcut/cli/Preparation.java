package offcut.cli;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import offcut.build.BuildCommand;
import offcut.build.BuildTracer;
import offcut.build.ModuleTracer;
import offcut.build.Traced;
import offcut.build.TypedCommand;
import offcut.core.OffcutException;
import offcut.exec.local.LocalSite;
import offcut.exec.local.SiteOptions;
import offcut.exec.sandbox.SandboxOptions;
import offcut.input.CommandInput;
import offcut.input.Input;
import offcut.lang.api.Modules;
import offcut.session.Deadline;
import offcut.session.InvocationOptions;
import offcut.session.Settings;
import offcut.session.UntracedStep;
import offcut.store.OutputFolder;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import org.jspecify.annotations.Nullable;

/**
 * What comes before a session, and runs where the user has typed the command wherever the tests
 * then run: their build, the links that trace it, and the search for modules.
 */
final class Preparation {
  private final ReductionFlags options;
  private final Settings.Extras extras;
  private final Interruption interruption;
  private final Stopwatch clock = Stopwatch.createStarted();
  private final Deadline deadline = new Deadline();
  private @Nullable OutputFolder folder;

  Preparation(ReductionFlags options, Settings.Extras extras, Interruption interruption) {
    this.options = options;
    this.extras = extras;
    this.interruption = interruption;
    interruption.onSignal(deadline::expire);
  }

  /** The options of the invocation, with what is left of its time. */
  InvocationOptions invocation() {
    return options.invocation.options().after(clock.elapsed());
  }

  /**
   * The output folder. It is made only when it is needed, so that the user's build does not see it.
   */
  synchronized OutputFolder folder() {
    if (folder == null) {
      folder = OutputFolder.create(options.out);
    }
    return folder;
  }

  /** The input for what follows "--". */
  Input ofCommand(List<String> words) throws IOException, InterruptedException {
    BuildCommand typed = new BuildCommand(words, Path.of("").toAbsolutePath());
    if (TypedCommand.of(typed) == TypedCommand.COMPILE) {
      return new CommandInput(List.of(FamilyTable.parse(words)));
    }
    // What is wrong with an option or with the machine is said before a long build, and not after
    // it.
    options.out.ifPresent(OutputFolder::requireFree);
    Settings settings = settings();
    int jobs = settings.jobs().orElse(Runtime.getRuntime().availableProcessors());
    Supplier<Path> store = () -> folder().file(OutputFolder.BUILT).toAbsolutePath().normalize();
    Optional<Command> step;
    try (LocalSite site = thisMachine(settings)) {
      site.requireSandbox();
      BuildTracer tracer =
          new BuildTracer(site, jobs, store, settings.testOptions(), System.err::println);
      Optional<Traced> traced = deadline.run(invocation().maxTime(), () -> tracer.trace(typed));
      if (traced.isPresent()) {
        return new CommandInput(
            List.of(traced.get().command()), traced.get().whole(), traced.get().asRun());
      }
      step = tracer.stepSoFar(typed);
      if (step.isEmpty()) {
        throw stopped("the build had led to a failure to reduce.");
      }
    } catch (OffcutException refusal) {
      if (folder != null) {
        folder.discard();
      }
      throw refusal;
    }
    throw stoppedAt(step.get());
  }

  /** Leaves a script for a step that there was no time to trace, and says so. */
  private OffcutException stoppedAt(Command step) throws IOException {
    Settings settings =
        options.settings(options.running.settings(Optional.of(step)), extras, false);
    boolean standsAlone = UntracedStep.write(step, settings, folder());
    return stopped(
        "the reduction had begun, so there is nothing to resume. "
            + folder().file(OutputFolder.SCRIPT)
            + " runs the build's step "
            + (standsAlone
                ? "on copies of what it reads."
                : "on your own files, which are too large to copy."));
  }

  private OffcutException stopped(String before) {
    return OffcutException.nothingToReduce(
        (interruption.hasCome() ? "Interrupted" : "Stopped at --max-time,") + " before " + before);
  }

  Input withModules(Input input) throws IOException, InterruptedException {
    if (!(input instanceof CommandInput given) || given.commands().size() > 1) {
      return input;
    }
    Command compile = given.commands().get(0);
    Optional<Modules> modules = ModuleTracer.modulesOf(compile);
    if (modules.isEmpty()) {
      return input;
    }
    Settings settings = settings();
    try (LocalSite site = thisMachine(settings)) {
      ModuleTracer tracer =
          new ModuleTracer(modules.get(), site, settings.testOptions().firstTimeout());
      Command building = tracer.building(compile);
      Command chosen =
          deadline
              .run(invocation().maxTime(), () -> tracer.choose(compile, building))
              .orElse(building);
      return new CommandInput(List.of(chosen), given.whole(), given.asRun());
    }
  }

  private Settings settings() {
    return options.settings(options.running.forTriage(), extras, false);
  }

  private static LocalSite thisMachine(Settings settings) throws IOException {
    SandboxOptions sandbox = settings.placement().sandbox().orElse(SandboxOptions.DEFAULT);
    return new LocalSite(
        new SiteOptions(1, Map.of(), Optional.empty(), Optional.empty(), sandbox), note -> {});
  }
}
