package offcut.toolchain.clang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.blame.Trials;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Targets;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.Signature;

/**
 * Finds LLVM's running pass by having each pass announce itself, and bisects with {@code
 * -opt-bisect-limit}.
 */
public final class LlvmBlamer implements Blamer {
  private static final Pattern RUNNING =
      Pattern.compile(
          "Executing Pass '(.*)' on (?:Function|Module|Loop|Call Graph Nodes|Region) '(.*)'|^Running pass: (.*?) on (\\S+)");

  private static final String PASS_LISTING = "-debug-pass=Executions";

  /** A line of {@code -opt-bisect-limit}: the number of a pass, its name, and what it runs on. */
  static final Pattern BISECTED =
      Pattern.compile("BISECT: running pass \\((\\d+)\\) (.*?) on (.*)");

  /** The back end has the old pass manager, which says what kind of unit a pass runs on. */
  private static final Pattern OF_BACK_END =
      Pattern.compile("(function|module|SCC) \\(.*|loop|region");

  private static final String LINK = "-Wl,";
  private static final Pattern GPU =
      Pattern.compile(
          "(nvptx|amdgcn|spir)\\w*-.*|nvptx(64)?|amdgcn|-mcpu=(sm_|gfx).*|-f(openmp|cuda|sycl)-is-(target-)?device");
  private static final List<String> BITCODE_FLAGS =
      List.of("-mlink-builtin-bitcode", "-mlink-bitcode-file");

  static final int NO_LIMIT = 10_000_000;

  @Override
  public Blame ofCompile(Trials trials) throws InterruptedException {
    List<List<String>> jobs = new ArrayList<>(trials.jobs(List.of()));
    if (jobs.isEmpty()) {
      jobs.add(trials.command().arguments());
    }
    trials.laterTool().ifPresent(jobs::add);
    Observation observed =
        trials.run(jobs.stream().map(LlvmBlamer::announcingPasses).toList(), Optional.empty());
    // Some vendors' builds refuse the flag, and name the pass in their stack dump alone.
    if (observed.output().contains("Unknown command line argument '" + PASS_LISTING)) {
      observed = trials.run(jobs, Optional.empty());
    }
    List<String> job = jobs.get(observed.outcomes().size() - 1);
    boolean isFrontEnd = job.contains("-cc1") || job.contains("-fc1");
    boolean onDevice = isFrontEnd ? isForGpu(job) : jobs.stream().anyMatch(LlvmBlamer::isForGpu);

    List<String> lines = Diagnostics.lines(observed.last().output());
    Optional<MatchResult> running =
        Streams.findLast(
            lines.stream()
                .takeWhile(line -> Diagnostics.errors(List.of(line)).isEmpty())
                .flatMap(line -> Text.find(RUNNING, line).stream()));
    if (running.isEmpty()) {
      // The back end of a link runs in a tool that the flags do not reach.
      Optional<String> pass = LlvmCrash.runningPass(lines);
      Blame.Stage stage =
          lines.stream().anyMatch(line -> line.matches("\\d+\\.\\s+Optimizer"))
              ? Blame.Stage.OPTIMISER
              : isFrontEnd && pass.isEmpty() ? Blame.Stage.FRONT_END : Blame.Stage.BACK_END;
      return Blame.of(onDevice, stage, pass.orElse(""));
    }
    int group = running.get().group(1) == null ? 3 : 1;
    if (group == 3
        && isFrontEnd
        && getsThroughOptimiser(jobs.subList(0, observed.outcomes().size()), trials)) {
      return Blame.of(onDevice, Blame.Stage.BACK_END, "");
    }
    Blame blame =
        Blame.of(
            onDevice,
            group == 1 ? Blame.Stage.BACK_END : Blame.Stage.OPTIMISER,
            // A manager runs last where a pass fails as it finishes the module.
            running.get().group(group).replaceFirst(".*Pass Manager$", ""));
    return blame.in(libraryOf(running.get().group(group + 1), trials));
  }

  /** A back end may fail while it sets itself up, before its first pass has announced itself. */
  private static boolean getsThroughOptimiser(List<List<String>> upToFailing, Trials trials)
      throws InterruptedException {
    List<List<String>> jobs = new ArrayList<>(upToFailing);
    List<String> failing = jobs.remove(jobs.size() - 1);
    jobs.add(
        failing.stream().map(word -> word.matches("-S|-emit-obj") ? "-emit-llvm" : word).toList());
    return trials.run(jobs, Optional.empty()).succeeded();
  }

  /** A host's job names the device's triple too, after -aux-triple. */
  private static boolean isForGpu(List<String> job) {
    return IntStream.range(0, job.size())
        .anyMatch(
            i ->
                GPU.matcher(job.get(i)).matches()
                    && (i == 0 || !job.get(i - 1).equals("-aux-triple")));
  }

  private static List<String> announcingPasses(List<String> job) {
    boolean isFrontEnd = job.contains("-cc1") || job.contains("-fc1");
    String tool =
        job.stream()
            .map(SourceNames::withoutFolder)
            .filter(word -> word.matches("(llc|opt)(-\\d+)?"))
            .findFirst()
            .orElse("");
    List<String> flags =
        isFrontEnd
            ? List.of("-fdebug-pass-manager", "-mllvm", PASS_LISTING)
            : tool.isEmpty()
                ? List.of()
                : List.of(tool.startsWith("llc") ? PASS_LISTING : "-debug-pass-manager");
    return Stream.concat(job.stream(), flags.stream()).toList();
  }

  /** Bitcode keeps the names of its symbols as plain text. */
  @Override
  public String libraryOf(String symbol, Trials trials) throws InterruptedException {
    for (List<String> job : trials.jobs(List.of())) {
      for (int i = 1; i < job.size(); i++) {
        if (BITCODE_FLAGS.contains(job.get(i - 1)) && holds(Path.of(job.get(i)), symbol)) {
          return symbol + " in " + SourceNames.withoutFolder(job.get(i));
        }
      }
    }
    return "";
  }

  private static boolean holds(Path library, String symbol) {
    try {
      return symbol.length() > 3 && Files.readString(library, ISO_8859_1).contains(symbol);
    } catch (IOException unreadable) {
      return false;
    }
  }

  /**
   * The limit counts in each job separately, so one side's jobs are bisected at a time. Last come
   * all jobs at once, since {@code -Xarch_device} does not reach a device's link-time optimiser,
   * nor any OpenMP job of clang 16.
   */
  @Override
  public Optional<Blame> bisect(Trials trials) throws InterruptedException {
    boolean offloads =
        trials.jobs(List.of()).stream().anyMatch(LlvmBlamer::isForGpu)
            && Targets.model(trials.command()).isPresent();
    List<String> sides =
        Lists.newArrayList(
            offloads || trials.runsOnDevice()
                ? List.of("-Xarch_device", "-Xarch_host", "")
                : List.of(""));
    // What a compile leaves for the link's optimiser depends on its own passes too, so that is
    // first.
    if (trials.command().links() && trials.command().has(Pattern.compile("-flto.*"))) {
      sides.add(0, LINK);
    }
    for (String side : sides) {
      IntFunction<List<String>> limit = count -> limiting(side, count, trials.command());
      if (trials.passesWith(limit.apply(0))) {
        return firstFailingLimit(
            trials,
            limit,
            side.isEmpty() ? offloads || trials.runsOnDevice() : side.equals("-Xarch_device"));
      }
    }
    return Optional.empty();
  }

  private static List<String> limiting(String side, int count, Command command) {
    String flag = "-opt-bisect-limit=" + count;
    if (!side.isEmpty()) {
      return side.equals(LINK)
          ? List.of(LINK + "-plugin-opt=" + flag)
          : List.of(side, "-mllvm=" + flag);
    }
    return command.program().matches("(.*/)?(llc|opt)(-\\d+)?")
        ? List.of(flag)
        : List.of("-mllvm", flag);
  }

  private static List<MatchResult> passesUnder(List<String> limit, Trials trials)
      throws InterruptedException {
    return BISECTED.matcher(trials.listing(limit)).results().toList();
  }

  @Override
  public Optional<Blame> ofGap(Trials trials, Signature.Gap gap, Command reference)
      throws InterruptedException {
    if (gap.isOfCompile()) {
      return gap.measure().equals("time") ? SlowestPass.in(trials) : Optional.empty();
    }
    return reference.dialect().equals(trials.command().dialect())
        ? new GapBisection(trials, reference).find()
        : Optional.empty();
  }

  private static Optional<Blame> firstFailingLimit(
      Trials trials, IntFunction<List<String>> limit, boolean onDevice)
      throws InterruptedException {
    int passes = 0;
    int fails =
        passesUnder(limit.apply(NO_LIMIT), trials).stream()
            .mapToInt(found -> Integer.parseInt(found.group(1)))
            .max()
            .orElse(0);
    while (fails - passes > 1) {
      int middle = (passes + fails) / 2;
      if (trials.passesWith(limit.apply(middle))) {
        passes = middle;
      } else {
        fails = middle;
      }
    }
    String number = Integer.toString(fails);
    // Where several jobs have the limit, each has a pass of that number.
    List<MatchResult> last =
        passesUnder(limit.apply(fails), trials).stream()
            .filter(found -> found.group(1).equals(number))
            .toList();
    List<String> names = last.stream().map(found -> found.group(2)).distinct().toList();
    if (names.isEmpty()) {
      return Optional.empty();
    }
    // The passes of the back end and of a link work on no IR that a compile could show.
    boolean isOfBackEnd =
        last.stream().allMatch(found -> OF_BACK_END.matcher(found.group(3)).matches());
    boolean isOfLink = limit.apply(0).get(0).startsWith(LINK);
    Map<String, String> dumps = new TreeMap<>();
    for (int count :
        isOfBackEnd || isOfLink || !trials.command().takesDriverFlags()
            ? List.<Integer>of()
            : List.of(passes, fails)) {
      Command emitting =
          LlvmIr.emitting(onDevice ? ToolkitFlags.deviceOnly(trials.command()) : trials.command())
              .plus(limit.apply(count));
      trials
          .run(List.of(emitting.arguments()), Optional.of(LlvmIr.FILE))
          .file()
          .ifPresent(
              ir -> dumps.put(count == Integer.parseInt(number) ? "after.ll" : "before.ll", ir));
    }
    Blame.Stage stage = isOfBackEnd ? Blame.Stage.BACK_END : Blame.Stage.OPTIMISER;
    return Optional.of(
        Blame.of(onDevice, stage, String.join(" or ", names)).found(List.of(), dumps));
  }
}
