package offcut.trace;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.check.FaultVerdict;
import offcut.check.Judge;
import offcut.core.Location;
import offcut.core.Markdown;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.detect.FirstFailure;
import offcut.detect.ProgramWatcher;
import offcut.detect.TestOptions;
import offcut.exec.Lookahead;
import offcut.exec.Outcome;
import offcut.exec.ParallelExecutor;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.lang.LanguageTable;
import offcut.lang.api.ProgramFile;
import offcut.lang.replay.Piece;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.Place;
import offcut.oracle.ReferenceBuild;
import offcut.search.Tester;
import offcut.store.format.ReportJson.Workaround;
import offcut.toolchain.Compiler;
import offcut.toolchain.UsersFiles;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Steps;
import offcut.toolchain.command.Targets;
import org.jspecify.annotations.Nullable;

/**
 * Traces the failure of a program, and tells the user each step as soon as it is known: the file,
 * the region or function in it, and the execution of that. It then writes a program that holds only
 * that execution.
 */
public final class Tracer implements ProgramWatcher {
  /** So many pieces are tried for each job, the likeliest first. */
  private static final int PIECES_PER_JOB = 12;

  private static final int LEAST_JOBS = 4;

  /** A replay must be at most this share of a program in one file, or it is not worth its tests. */
  private static final double LARGEST_SHARE = 0.7;

  /** A program that needs none of the original's other files, and the test under which it fails. */
  public record Replay(InterestingnessTest test, Source source) {}

  /** A piece of the source at this place in the command. */
  private record Suspect(int index, Piece piece) {}

  private final Runner site;
  private final Tester tester;
  private final Progress progress;
  private final Consumer<Place> onPlace;
  private final Consumer<Workaround> onWorkaround;

  private @Nullable Judge judge;
  private List<Integer> culprits = List.of();
  private Optional<Place> place = Optional.empty();
  private Optional<InterestingnessTest> compared = Optional.empty();

  /** The consumers are told of each better place, and of a way to build the file at fault. */
  public Tracer(
      Runner site,
      Tester tester,
      Progress progress,
      Consumer<Place> onPlace,
      Consumer<Workaround> onWorkaround) {
    this.onWorkaround = onWorkaround;
    this.site = site;
    this.tester = tester;
    this.progress = progress;
    this.onPlace = onPlace;
  }

  public Optional<Place> place() {
    return place;
  }

  /** The test with its reference, which is known before the program has been checked. */
  public Optional<InterestingnessTest> compared() {
    return compared;
  }

  private void move(Place better) {
    place = Optional.of(better);
    onPlace.accept(better);
  }

  @Override
  public void judgedBy(Judge original) {
    judge = original;
  }

  @Override
  public List<Integer> culprits(
      InterestingnessTest test, Source source, Outcome failing, Outcome right)
      throws InterruptedException {
    compared = Optional.of(test);
    Optional<FileBisector.Culprits> found =
        new FileBisector(test, source, failing, right, test.sparingRuns(site, false), tester.jobs())
            .find();
    culprits = found.map(FileBisector.Culprits::places).orElse(List.of());
    if (found.isEmpty()) {
      return culprits;
    }
    Command command = test.command().orElseThrow();
    UsersFiles users = new UsersFiles(command);
    List<String> names =
        culprits.stream().map(i -> users.nameOf(command.sources().get(i))).toList();
    String files = Ascii.truncate(String.join(" and ", names), 200, "...");
    Command good = test.reference().orElseThrow().command();
    Function<UnaryOperator<String>, String> sentence =
        quote ->
            "Compile "
                + quote.apply(files)
                + " "
                + Steps.difference(command, good, culprits.get(0), quote)
                + ", and the rest as you do now";
    Optional<String> workaround =
        Optional.of(sentence.apply(UnaryOperator.identity())).filter(any -> found.get().isCured());
    progress.note(
        names.size() == 1 ? "File: " + files : "Files: " + files + ", which fail only together");
    if (workaround.isPresent()) {
      onWorkaround.accept(
          new Workaround(
              sentence.apply(Markdown::code),
              List.of(),
              caveatOf(command, good),
              Optional.empty()));
    }
    move(new Place(new Location(names.get(0), 0, ""), names, workaround, Optional.empty()));
    return culprits;
  }

  /** What a file loses when it is built as the reference is, if that is more than speed. */
  private static String caveatOf(Command failing, Command good) {
    if (failing.has(Role.OPENMP, Role.OPENACC) && !good.has(Role.OPENMP, Role.OPENACC)) {
      return "Its code then runs in one thread on the host.";
    }
    return Targets.asksForOffload(failing) && !Targets.asksForOffload(good)
        ? "Its code then runs on the host."
        : "";
  }

  /** Nothing if no piece goes wrong alone. The failure must have a reference. */
  public Optional<Replay> replay(Compiler compiler, FirstFailure first, TestOptions options)
      throws InterruptedException {
    Judge original = requireNonNull(judge);
    InterestingnessTest test = first.test();
    Runner runner = test.sparingRuns(site.buildingOnce(), false);
    ReferenceBuild recorder = recorderOf(test);
    boolean isOfRounding = first.verdict().fault() == FaultVerdict.Fault.ROUNDING;
    Task<Suspect, Optional<ExecutionFinder.Found>> find =
        suspect -> {
          try (RecordStore store = new RecordStore(site, runner)) {
            return new ExecutionFinder(
                    test, original.source(), suspect.index, recorder, isOfRounding, store)
                .find(suspect.piece);
          }
        };
    progress.stage("recording");
    List<Suspect> all = suspects(compiler, test, original.source());
    try (Lookahead<Suspect, Optional<ExecutionFinder.Found>> finder =
        new Lookahead<>(tester.jobs(), tester.jobs(), find)) {
      Optional<Replay> replay = firstReplay(all, finder, first, runner);
      return replay.isEmpty()
          ? replay
          : Optional.of(
              new Replay(
                  options.limitedFor(replay.get().test, replay.get().source, runner),
                  replay.get().source));
    }
  }

  /** Where no replay fails, the place is still that of the first piece whose driver goes wrong. */
  private Optional<Replay> firstReplay(
      List<Suspect> all,
      Lookahead<Suspect, Optional<ExecutionFinder.Found>> finder,
      FirstFailure first,
      Runner runner)
      throws InterruptedException {
    Judge original = requireNonNull(judge);
    Optional<ExecutionFinder.Found> unreplayed = Optional.empty();
    for (Suspect suspect :
        Iterables.limit(all, PIECES_PER_JOB * Math.max(LEAST_JOBS, tester.jobs()))) {
      Optional<ExecutionFinder.Found> outer = finder.of(suspect, all);
      InterestingnessTest lone = LoneTest.of(first.test(), suspect.index);
      ReplaySearch search =
          new ReplaySearch(lone, original, first.verdict().fault(), tester, runner);
      List<Suspect> forms = outer.isPresent() ? withParts(suspect, all) : List.of();
      for (Suspect form : forms) {
        Optional<ExecutionFinder.Found> found = finder.of(form, forms);
        if (found.isEmpty()) {
          continue;
        }
        ReplaySearch.Result result = search.run(found.get());
        if (result
            .program()
            .filter(text -> isWorthwhile(text, original.source(), first.test()))
            .isPresent()) {
          announce(outer.orElseThrow());
          return Optional.of(
              new Replay(
                  lone,
                  LanguageTable.forCommand(lone.command().orElseThrow())
                      .read(result.program().get())));
        }
        unreplayed = (unreplayed.isPresent() || result.isArtefact()) ? unreplayed : outer;
      }
    }
    unreplayed.ifPresent(this::announce);
    return Optional.empty();
  }

  /**
   * First the parts of a piece, since one iteration or one loop that goes wrong alone makes a far
   * shorter replay.
   */
  private static List<Suspect> withParts(Suspect outer, List<Suspect> all) {
    Stream<Suspect> bodies =
        all.stream()
            .filter(it -> it.index == outer.index && it.piece.sort().isPart())
            .filter(it -> !it.equals(outer) && outer.piece.span().contains(it.piece.span()));
    return Stream.concat(bodies, Stream.of(outer)).toList();
  }

  private void announce(ExecutionFinder.Found found) {
    Location at = found.piece().location();
    progress.note(
        "Place: "
            + at.describe()
            + ". From the same inputs, the builds first differ in "
            + found.piece().sort().describe(found.execution())
            + ".");
    move(
        new Place(
            at,
            place.map(Place::files).orElse(List.of()),
            place.flatMap(Place::workaround),
            Optional.of(found.execution())));
  }

  private List<Suspect> suspects(Compiler compiler, InterestingnessTest test, Source source)
      throws InterruptedException {
    List<String> texts = test.files().split(source.text());
    List<Integer> places =
        culprits.isEmpty() ? IntStream.range(0, texts.size()).boxed().toList() : culprits;
    Set<String> macros = compiler.command().macrosUnlike(test.reference().orElseThrow().command());
    List<List<Suspect>> byFile =
        new ParallelExecutor(tester.jobs())
            .map(
                places,
                index ->
                    LanguageTable.forCommand(compiler.command().only(index))
                        .pieces(new ProgramFile(compiler, index, texts, test.usesDevice(), macros))
                        .stream()
                        .map(piece -> new Suspect(index, piece))
                        .toList());
    int most = (int) (LARGEST_SHARE * tester.size(source).tokens());
    return byFile.stream()
        .flatMap(List::stream)
        .filter(it -> it.piece.tokens() <= most)
        .sorted(comparing(it -> it.piece.sort()))
        .toList();
  }

  /** A program with other files or a library is slow to test, however few tokens it has itself. */
  private boolean isWorthwhile(String replay, Source original, InterestingnessTest test) {
    return test.files().parts().size() > 1
        || LanguageTable.forCommand(test.command().orElseThrow()).includesLibrary(original.text())
        || tester.size(Source.of(replay)).tokens() < tester.size(original).tokens();
  }

  /** A region's data can be read only on the host. Kernels record on the device. */
  private ReferenceBuild recorderOf(InterestingnessTest test) throws InterruptedException {
    ReferenceBuild good = test.reference().orElseThrow();
    if (!test.usesDevice() || good.run().isKeptOnHost() || Targets.hasKernels(good.command())) {
      return good;
    }
    Command host =
        Compiler.ask(good.command(), site, test.timeout())
            .family()
            .variants()
            .withoutOffload(good.command());
    return new ReferenceBuild(
        host,
        Compiler.step(host.withSourceFolders()),
        good.run().setting(Step.ON_HOST),
        good.comparison());
  }
}
