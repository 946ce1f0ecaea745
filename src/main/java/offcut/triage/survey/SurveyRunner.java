package offcut.triage.survey;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Json;
import offcut.core.OffcutException;
import offcut.core.Progress;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.detect.TestOptions;
import offcut.exec.Observation;
import offcut.exec.ParallelExecutor;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.FailureCategory;
import offcut.store.SourceFiles;
import offcut.toolchain.Compiler;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.message.Diagnostics;

/**
 * Runs the compiles and programs of a survey, once each.
 *
 * @param store the folder for what is built once and used again
 */
public record SurveyRunner(
    Runner runner, ParallelExecutor executor, TestOptions options, Progress progress, Path store) {
  private static final Duration LONGEST_COMPILE = Duration.ofMinutes(20);
  private static final Duration LONGEST_RUN = Duration.ofMinutes(1);
  private static final String ANSWER = "answer.json";
  private static final Pattern JSON_START = Pattern.compile("(?m)^[{\\[]$");

  /** Tries each item side by side. One that cannot be tried is listed with the reason. */
  public <T> SurveyResult tryEach(
      String stage, List<T> items, Function<T, String> name, Task<T, SurveyResult> task)
      throws InterruptedException {
    AtomicInteger started = new AtomicInteger();
    Task<T, SurveyResult> guarded =
        item -> {
          progress.stage(stage + " " + started.incrementAndGet() + " of " + items.size());
          try {
            return task.on(item);
          } catch (OffcutException rejection) {
            return SurveyResult.skipping(name.apply(item), rejection.messageOrRethrow());
          }
        };
    return SurveyResult.sum(executor.map(items, guarded));
  }

  /** Runs a build tool's shell command beside these files, and parses the JSON that it prints. */
  public JsonNode query(String command, Path build, Map<String, String> files, String onFailure)
      throws IOException, InterruptedException {
    List<String> shell = ShellWords.inShell(command + " >" + ANSWER);
    List<Step> steps = List.of(Step.tool(shell, Map.of("OFFCUT_BUILD", build.toString())));
    var run = runner.run(new Request(files, Map.of(), steps, compileLimit(), Optional.of(ANSWER)));
    if (!run.succeeded()) {
      throw OffcutException.badInput(onFailure + " of " + build + Diagnostics.quoteCause(run));
    }
    // CTest first prints its complaints, as about a regular expression, and the project's messages.
    String answer = Text.decode(run.file().orElse(""));
    int start = Text.find(JSON_START, answer).map(MatchResult::start).orElse(0);
    return Json.MAPPER.readTree(answer.substring(start));
  }

  /** Without --run, the compile is the last step, so --hang applies to it. */
  private Duration compileLimit() {
    var hang = options.running().hang().filter(limit -> options.running().run().isEmpty());
    return hang.or(options::timeout).orElse(LONGEST_COMPILE);
  }

  /** The limit is the test's own, if it has one. */
  public Step program(List<String> arguments, Optional<Duration> limit) {
    Duration time = options.running().hang().or(options::timeout).orElse(limit.orElse(LONGEST_RUN));
    return Step.program(arguments, Map.of()).within(Step.Limits.of(time));
  }

  /** Runs steps in a fresh folder. */
  public Observation run(Map<String, String> files, Map<String, String> copies, List<Step> steps)
      throws InterruptedException {
    return run(files, copies, steps, Optional.empty());
  }

  private Observation run(
      Map<String, String> files,
      Map<String, String> copies,
      List<Step> steps,
      Optional<String> wanted)
      throws InterruptedException {
    Map<String, String> all = new TreeMap<>(options.dependencies());
    all.putAll(copies);
    Duration longest = compileLimit();
    for (Step step : steps) {
      longest = Comparators.max(longest, step.limits().map(Step.Limits::time).orElse(longest));
    }
    Request request =
        new Request(files, all, steps, longest.multipliedBy(10), wanted).storingIn(store);
    Observation observed = runner.run(request);
    progress.tested();
    // A test whose program is missing just fails.
    if (observed.machineFault().isPresent() && !observed.last().didNotStart()) {
      throw OffcutException.fault("Tests cannot run: " + observed.machineFault().get());
    }
    return observed;
  }

  /** Runs a step in a fresh folder, and brings back a file that it writes. */
  public Observation fetch(String file, Map<String, String> copies, Step step)
      throws InterruptedException {
    return run(Map.of(), copies, List.of(step), Optional.of(file));
  }

  public Observation compile(Command command) throws InterruptedException {
    return compile(command, Map.of(), List.of());
  }

  /** Compiles copies of the sources, and runs any further steps beside them. */
  Observation compile(Command command, Map<String, String> copies, List<Step> after)
      throws InterruptedException {
    Map<String, String> files = new HashMap<>();
    for (int i = 0; i < command.sources().size(); i++) {
      files.put(command.sources().get(i), SourceFiles.read(command.origin().sources().get(i)));
    }
    return compile(command, files, copies, after);
  }

  /** The same, with these texts for the sources. */
  Observation compile(
      Command command, Map<String, String> files, Map<String, String> copies, List<Step> after)
      throws InterruptedException {
    Step step = Compiler.step(command.withSourceFolders());
    List<Step> steps = new ArrayList<>(List.of(step.within(Step.Limits.of(compileLimit()))));
    steps.addAll(after);
    return run(files, copies, steps);
  }

  /** Classifies a compile. More compiles tell errors in the source and the link apart. */
  public SurveyResult ofCompile(String name, Command command, Observation observed)
      throws InterruptedException {
    if (observed.succeeded()) {
      return SurveyResult.PASSED;
    }
    FailingCase failing = FailingCase.of(name, observed, Step.Role.TOOL);
    Optional<Duration> hang = Optional.of(compileLimit()).filter(limit -> observed.wasStopped());
    FailingCase reducible = failing.reducedBy(List.of(compiling(command, hang)));
    if (observed.wasStopped() || FamilyTable.showsCrash(observed.output())) {
      return SurveyResult.of(reducible);
    }
    Optional<Pattern> inSource =
        Compiler.ask(command, runner, compileLimit()).family().messages().frontEndError();
    Command noOutput = command.without(Role.OUTPUT);
    if (inSource.isPresent()
        ? inSource.get().matcher(observed.output()).find()
        : !compile(UsualFlags.syntaxOnly(command)).succeeded()) {
      return SurveyResult.of(failing.as(FailureCategory.COMPILE_ERROR));
    }
    boolean compiles = command.links() && compile(noOutput.plus(Role.OBJECT)).succeeded();
    return SurveyResult.of(compiles ? reducible.as(FailureCategory.LINK_ERROR) : reducible);
  }

  /** Each accepted candidate of a hang runs for the whole limit, so the good run's time sets it. */
  public static Optional<Duration> hangLimit(Observation run, Optional<Observation> good) {
    Duration stopped = run.last().time();
    Optional<Duration> ample = good.map(ran -> ran.last().time().multipliedBy(20).plusSeconds(1));
    Duration limit = Comparators.min(stopped, ample.orElse(stopped));
    return run.wasStopped() ? Optional.of(limit) : Optional.empty();
  }

  /** The way to reduce a failure of the command itself, with no program to run. */
  public FailingCase.Way compiling(Command command, Optional<Duration> hang) {
    var running = options.running().of(Optional.empty(), Optional.empty(), Optional.empty(), hang);
    return new FailingCase.Way(command, running, Map.of());
  }
}
