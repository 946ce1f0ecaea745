package offcut.check;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import offcut.core.Finding;
import offcut.core.Location;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.lang.api.ProgramText;
import offcut.lang.lower.Lowered;
import offcut.lang.lower.Sites;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.check.HostBuild;
import offcut.toolchain.check.HostBuild.Fill;
import offcut.toolchain.check.HostBuild.Watch;
import offcut.toolchain.check.Warnings;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.Checks;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.SourceLine;

/** Lowers a program, builds it with one compiler and the checker's runtime, and runs it. */
final class CheckedBuild {
  private static final String PREPROCESSED = "offcut-preprocessed";
  private static final Duration LEAST_TIMEOUT = Duration.ofMinutes(1);
  private static final long MOST_MEMORY = 6L << 30;

  /** A thread that knows its number may use it as an index, so its iterations must stay its own. */
  private static final Pattern ASKS_FOR_NUMBER =
      Pattern.compile("(?i)omp_get_(thread_num|team_num|num_t(hread|eam)s)\\s*\\(\\s*\\)");

  /** The checker builds the host's branch of such a conditional, and the device another. */
  private static final Pattern DEVICE_MACRO =
      Pattern.compile("__(CUDA_ARCH|HIP_DEVICE_COMPILE|NVPTX|AMDGCN|AMDGPU)__");

  private static final Pattern SHARED_MEMORY =
      Pattern.compile("(?i)requires.*unified_shared_memory");

  /** A source's lowered form, or else why it has none. */
  private record Prepared(Optional<Lowered> lowered, String obstacle) {}

  private final HostBuild host;
  private final InterestingnessTest test;
  private final Runner runner;
  private final Checks users;
  private final Cache<List<Object>, Prepared> prepared =
      CacheBuilder.newBuilder().maximumSize(1000).softValues().build();
  private volatile Optional<String> noAddressSanitizer = Optional.empty();

  /** The places of the sources that get all instrumentation. If there are none, all do. */
  private final List<Integer> focus;

  CheckedBuild(
      HostBuild host, InterestingnessTest test, Runner runner, Checks users, List<Integer> focus) {
    this.focus = focus;
    this.host = host;
    this.test = test.expecting(test.failure(), Comparators.max(test.timeout(), LEAST_TIMEOUT));
    this.runner = runner;
    this.users = users;
  }

  CheckedBuild focusedOn(List<Integer> places) {
    return new CheckedBuild(host, test, runner, users, places);
  }

  HostBuild host() {
    return host;
  }

  /** Whether a compile has directives or kernels. */
  static boolean isLowered(Command compile) {
    return Targets.model(compile).isPresent() || HostBuild.hasOnlySimd(compile);
  }

  /** The compile of each source, as a command of its own. */
  static List<Command> compilesOf(Command command) {
    return command.hasSeveralSteps()
        ? command.compiles()
        : IntStream.range(0, command.sources().size()).mapToObj(command::only).toList();
  }

  CheckedRun run(Source source, Variation variation) throws InterruptedException {
    if (variation.watch() == Watch.ADDRESSES && noAddressSanitizer.isPresent()) {
      return CheckedRun.notStarted(noAddressSanitizer.get());
    }
    List<Command> compiles = compilesOf(host.command());
    List<Optional<Lowered>> forms = new ArrayList<>();
    for (Command compile : compiles) {
      Prepared form =
          isLowered(compile)
              ? prepare(source, compile, forms.size())
              : new Prepared(Optional.empty(), "");
      if (!form.obstacle.isEmpty()) {
        return CheckedRun.notStarted(form.obstacle);
      }
      forms.add(form.lowered);
    }
    CheckRuntime runtime = CheckRuntime.of(host, runner);
    if (runtime.object().isEmpty()) {
      return CheckedRun.notStarted(host.name() + " cannot build the checker's runtime");
    }
    Map<String, String> files = new LinkedHashMap<>(test.files().files(source.text()));
    files.put(HostBuild.RUNTIME + ".o", runtime.object().get());
    List<List<String>> lines = new ArrayList<>();
    List<String> objects = new ArrayList<>();
    for (int i = 0; i < compiles.size(); i++) {
      Command compile = compiles.get(i);
      String name = "offcut-" + i + (compile.hasFortranSource() ? ".f90" : ".c");
      forms.get(i).ifPresent(form -> files.put(name, form.text()));
      Fill fill = runtime.canFill() || compile.hasFortranSource() ? variation.fill() : Fill.NOTHING;
      objects.add("offcut-" + i + ".o");
      lines.add(
          host.compiling(
              compile,
              forms.get(i).map(any -> name),
              variation.watch(),
              fill,
              objects.get(i),
              focus.isEmpty() || focus.contains(i)));
    }
    lines.add(host.linking(objects, variation.watch()));
    List<Lowered> lowered = forms.stream().flatMap(Optional::stream).toList();
    boolean asks = lowered.stream().anyMatch(form -> ASKS_FOR_NUMBER.matcher(form.text()).find());
    Step run =
        test.run()
            .orElseThrow()
            .setting((asks ? variation.spread() : variation).environment())
            .within(new Step.Limits(variation.limit(), MOST_MEMORY));
    Request request =
        test.request(source, List.of())
            .running(files, List.of(Compiler.step(List.of()).runningAll(lines), run));
    return resultOf(
        runner.run(request.wanting(host.command().outputName() + ".findings")), lowered, source);
  }

  /**
   * Two variations are built side by side, and the second waits for what the first has prepared.
   */
  private synchronized Prepared prepare(Source source, Command compile, int index)
      throws InterruptedException {
    String own = test.files().files(source.text()).getOrDefault(compile.fileName(), "");
    // A Fortran source is lowered with what the modules in the other sources declare.
    List<Object> key = List.of(index, compile.hasFortranSource() ? source.text() : own);
    Prepared form = prepared.getIfPresent(key);
    if (form == null) {
      form = lower(source, own, compile, index);
      prepared.put(key, form);
    }
    return form;
  }

  private Prepared lower(Source source, String own, Command compile, int index)
      throws InterruptedException {
    String text = own;
    if (HostBuild.hasMacros(compile)) {
      Request request =
          test.request(source, List.of(Compiler.step(host.preprocessing(compile, PREPROCESSED))));
      for (Map.Entry<String, String> header :
          Targets.hasKernels(compile)
              ? CheckRuntime.kernelHeaders().entrySet()
              : Map.<String, String>of().entrySet()) {
        request = request.withFile(header.getKey(), header.getValue());
      }
      Observation observed = runner.run(request.wanting(PREPROCESSED));
      if (!observed.succeeded() || observed.file().isEmpty()) {
        return new Prepared(Optional.empty(), whyNotBuilt(observed));
      }
      text = observed.file().get();
    }
    Lowered.Program program =
        new Lowered.Program(
            index,
            compile.isCpp(),
            compile.has(Role.OPENMP),
            HostBuild.hasOnlySimd(compile),
            compile.has(Role.OPENACC),
            users.sharesMemory(host.command()) || SHARED_MEMORY.matcher(text).find(),
            users.translatesPointers(),
            source.text());
    try {
      ProgramText language =
          Checker.textOf(compile).orElseThrow(() -> new Lowered.Unsupported("its language"));
      return new Prepared(Optional.of(language.lower(text, compile.fileName(), program)), "");
    } catch (Lowered.Unsupported unsupported) {
      return new Prepared(Optional.empty(), String.valueOf(unsupported.getMessage()));
    }
  }

  private CheckedRun resultOf(Observation observed, List<Lowered> lowered, Source source) {
    if (observed.outcomes().size() == 1) {
      if (observed.output().matches("(?s).*cannot (find|open) \\S*asan.*")) {
        noAddressSanitizer =
            Optional.of("the address sanitizer's library for " + host.name() + " is not installed");
        return CheckedRun.notStarted(noAddressSanitizer.get());
      }
      return CheckedRun.notStarted(whyNotBuilt(observed));
    } else if (observed.file().isEmpty()) {
      return CheckedRun.notStarted(
          "its checked build does not start"
              + Diagnostics.quoteCause(observed).replaceFirst("\\.$", ""));
    }
    Map<Long, Sites.Site> sites = new HashMap<>();
    lowered.forEach(form -> sites.putAll(form.sites()));
    CheckedRun run = FindingsFile.read(observed, sites);
    Set<SourceLine> directives =
        sites.values().stream().map(Sites.Site::line).collect(toImmutableSet());
    List<Finding> findings = new ArrayList<>(run.findings());
    lowered.forEach(form -> findings.addAll(form.findings()));
    for (Finding warning : Warnings.in(observed.outcomes().get(0).said())) {
      // A warning on a directive's line is about the calls that stand for it. Those also mislead
      // the compiler about a region's variables, which the run checks anyway.
      Location at = warning.places().get(0);
      boolean isOfRegion =
          directives.contains(new SourceLine(at.file(), at.line()))
              || (warning.what().contains(" may be ")
                  && sites.values().stream()
                      .anyMatch(site -> warning.what().contains("'" + site.subject() + "'")));
      if (UsersLines.isUsers(at.file()) && !isOfRegion) {
        findings.add(warning);
      }
    }
    boolean isPortable = run.isPortable() && !DEVICE_MACRO.matcher(source.text()).find();
    return new CheckedRun(run.observed(), run.obstacle(), findings, isPortable, run.abortsAt());
  }

  private String whyNotBuilt(Observation observed) {
    List<String> errors = Diagnostics.errors(Diagnostics.lines(observed.output()));
    return host.name()
        + " cannot build it for the checker"
        + errors.stream().limit(1).map(": "::concat).collect(joining());
  }
}
