package offcut.experiment;

import static java.util.stream.Collectors.joining;
import static offcut.core.Markdown.cell;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Markdown;
import offcut.core.ShellWords;
import offcut.exec.Executables;
import offcut.oracle.InterestingnessTest;
import offcut.store.ReproScript;
import offcut.store.format.ReportJson;
import offcut.store.format.ReportJson.Cell;
import offcut.store.format.ReportJson.LeftOut;
import offcut.toolchain.Variant;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Targets;

/** Runs the result at other optimisation levels, for other GPUs and under other compilers. */
public final class VariantTable implements Experiment {
  private static final String CELLS = "matrix";
  private static final String LEFT_OUT = "left_out";

  /** Keeps the report within the length of a GitHub issue. */
  private static final int MOST_ROWS = 40;

  @Override
  public Map<String, ?> emptyJson() {
    return ImmutableMap.of(CELLS, List.of(), LEFT_OUT, List.of());
  }

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    List<Variant> all = new ArrayList<>(Variant.all(investigation.compiler(), reduced.compilers()));
    boolean offloads =
        Targets.backEnd(reduced.command()).isPresent()
            || reduced.test().usesDevice()
            || reduced
                .source()
                .text()
                .matches("(?is).*(omp target|acc (parallel|kernels|serial)).*");
    if (offloads
        && Targets.model(reduced.command()).isPresent()
        && !Targets.hasKernels(reduced.command())
        && !reduced.transcript().ranOnHost()
        && !reduced.command().has(Role.FRONT_END)
        && !Variant.OFFLOAD_OFF.of(investigation.compiler()).equals(reduced.command())) {
      all.add(Variant.OFFLOAD_OFF);
    }
    // Other flags for one of two builds would make no fair comparison.
    all.removeIf(
        variant -> reduced.test().comparesBuilds() && variant.vary() != Variant.Axis.COMPILER);
    List<ReportJson.Row> rows =
        investigation.executor().map(all, variant -> row(variant, investigation));
    List<Cell> cells = FluentIterable.from(rows).filter(Cell.class).toList();
    List<LeftOut> leftOut = FluentIterable.from(rows).filter(LeftOut.class).toList();
    return new Result(
        reduced.test().comparesBuilds() ? List.of() : markdown(cells, leftOut, reduced),
        Map.of(CELLS, cells, LEFT_OUT, leftOut));
  }

  private static ReportJson.Row row(Variant variant, Investigation investigation)
      throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    VariantRunner variants = investigation.variants();
    String axis = variant.vary().words();
    Optional<String> binary =
        reduced.command().flags().stream()
            .filter(
                flag ->
                    flag.isBinary()
                        && !reduced.command().isSource(flag)
                        && !SourceNames.isOfTheSystem(Path.of(flag.name())))
            .map(Flag::name)
            .findFirst();
    if (binary.isPresent()) {
      return new LeftOut(
          axis, variant.value(), "it would not rebuild " + SourceNames.withoutFolder(binary.get()));
    }
    if (variant.vary() == Variant.Axis.ARCH && reduced.transcript().ranOnHost()) {
      return new LeftOut(axis, variant.value(), "the program ran on the host");
    }
    VariantRunner.Setup setup = variants.prepare(variant, reduced.test());
    if (setup instanceof VariantRunner.Setup.Lacking lacking) {
      return new LeftOut(axis, variant.value(), lacking.reason());
    }
    InterestingnessTest test = ((VariantRunner.Setup.Ready) setup).test();
    if (test.steps().size() > reduced.test().steps().size()) {
      // The tool that runs the back end has no part in a failure before it.
      InterestingnessTest compile = test.withSteps(test.steps().subList(0, 1), test.run());
      test = variants.run(compile, reduced.source()).passes() ? test : compile;
    }
    VariantRunner.Trial trial = variants.run(test, reduced.source());
    boolean isOtherFailure = !trial.passes() && !trial.fails();
    Optional<String> obstacle =
        isOtherFailure ? variants.obstacle(test, reduced.test()) : Optional.empty();
    if (obstacle.isPresent()) {
      return new LeftOut(axis, variant.value(), obstacle.get());
    }
    List<String> commands = ReproScript.failingLines(test, reduced.name());
    // Another version may reject what the reduction has left, and fail on the original all the
    // same.
    if (isOtherFailure
        && variant.vary() == Variant.Axis.COMPILER
        && investigation.originalFails(variant)) {
      return new Cell(axis, variant.value(), ReportJson.Result.FAILS, trial.message(), commands);
    }
    boolean misleads =
        trial.passes()
            && EnumSet.of(Variant.Axis.OPT, Variant.Axis.COMPILER).contains(variant.vary())
            && investigation.originalFails(variant);
    return new Cell(
        axis,
        variant.value(),
        trial.result(),
        misleads ? "the original fails" : trial.message(),
        commands);
  }

  static List<String> markdown(List<Cell> cells, List<LeftOut> leftOut, ReducedCase reduced) {
    List<String> parts = new ArrayList<>();
    if (cells.stream().allMatch(row -> outcome(row, reduced).equals("fails"))) {
      // A table in which no row differs would say no more than this.
      String all =
          cells.stream()
              .map(Cell::value)
              .filter(value -> !value.equals(reduced.command().program()))
              .limit(MOST_ROWS)
              .map(Markdown::cell)
              .collect(joining(", "));
      parts.addAll(
          all.isEmpty()
              ? List.of()
              : List.of("The reduced case fails in the same way with each of " + all + "."));
    } else {
      parts.add("## Where it fails");
      Stream<String> rows =
          cells.stream().map(row -> Markdown.row(cell(row.value()), outcome(row, reduced)));
      parts.add(Markdown.table(List.of("with", "the reduced case"), rows.limit(MOST_ROWS)));
    }
    if (!leftOut.isEmpty()) {
      parts.add("Left out, since they cannot be tried on this machine:");
      Stream<String> items =
          leftOut.stream().map(row -> "- " + cell(row.value()) + ": " + cell(row.reason()));
      parts.add(items.limit(MOST_ROWS / 4).collect(joining("\n")));
    }
    if (!reduced.slipped().isEmpty()) {
      Stream<String> values = reduced.slipped().stream().map(variant -> cell(variant.value()));
      String list = values.limit(MOST_ROWS / 4).collect(joining(", "));
      parts.add("The original program passes, and this one does not, with " + list + ".");
    }
    return parts;
  }

  private static String outcome(Cell row, ReducedCase reduced) {
    // One more line than the result's own is that of a tool that runs the back end.
    boolean usesTool =
        row.commands().size() > ReproScript.failingLines(reduced.test(), reduced.name()).size();
    String tool =
        usesTool ? ShellWords.split(row.commands().get(row.commands().size() - 1)).get(0) : "";
    String through = usesTool ? " (through " + cell(Executables.stemOf(tool)) + ")" : "";
    if (row.vary().equals(Variant.Axis.ARCH.words()) && row.commands().size() == 1) {
      List<String> words = ShellWords.split(row.commands().get(0));
      Command own = reduced.command();
      through =
          FlagDifference.besides(
              row.value(), own, own.dialect().options().split(words.subList(1, words.size())));
    }
    return switch (row.outcome()) {
      case FAILS ->
          "fails"
              + through
              + (row.message().isEmpty()
                  ? ""
                  : " on the original; of this source it says: " + cell(row.message()));
      case PASSES ->
          "**passes**" + through + (row.message().isEmpty() ? "" : ", but " + row.message());
      case FAILS_DIFFERENTLY -> "fails differently" + through + ": " + cell(row.message());
    };
  }
}
