package offcut.experiment;

import static offcut.store.OutputFolder.IR;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import offcut.core.Markdown;
import offcut.core.Oracle;
import offcut.core.Progress;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.exec.Step;
import offcut.lang.LanguageTable;
import offcut.lang.api.Language;
import offcut.lang.api.PassOptions;
import offcut.lang.api.Reducer;
import offcut.oracle.Failure;
import offcut.search.BestResult;
import offcut.search.Search;
import offcut.search.Tester;
import offcut.toolchain.Compiler;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.job.Workbench;
import offcut.toolchain.llvm.TestStyle;
import offcut.toolchain.message.Excerpts;
import offcut.toolchain.upstream.IrSearch;

/**
 * Moves a failure of a back end or an optimiser from the compiler to a tool that reads IR, and
 * reduces the IR.
 */
public final class IrReduction implements Experiment {
  /**
   * The IR gets this long even when the report's time is up, since the regression test is made of
   * it.
   */
  private static final Duration LEAST_TIME = Duration.ofSeconds(10);

  /** Keeps the report within the length of a GitHub issue. */
  private static final int MOST_SHOWN = 8_000;

  @Override
  public List<String> fileNames() {
    return List.of(IR);
  }

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    Failure failure = reduced.test().failure();
    if (reduced.test().runsProgram()
        || reduced.test().comparesBuilds()
        || failure.isHang()
        || investigation.blame().stage() == Blame.Stage.FRONT_END
        || reduced.name().equals(IR)) {
      return Result.NOTHING;
    }
    Compiler compiler = investigation.compiler();
    Workbench bench = compiler.bench(reduced.source());
    Predicate<Observation> fails =
        observed -> failure.isShownBy(observed) || failure.isResembledBy(observed);
    IrSearch search = compiler.family().upstream().findIr(bench, fails).orElse(null);
    if (!(search instanceof IrSearch.Found found)) {
      return search instanceof IrSearch.None none ? none(none.reason()) : Result.NOTHING;
    }
    Step replay = bench.step(found.on(IR));
    String smallest =
        inTestStyle(reduce(found.ir(), replay, fails, investigation), replay, fails, bench);
    String plain = TestStyle.withoutSourceName(smallest).strip();
    String text = Text.encode("; RUN: " + ShellWords.join(found.on("%s"))) + "\n\n" + plain + "\n";
    String output =
        reduced.transcript().hasStack()
            ? ""
            : bench.run(Map.of(IR, text), Compiler.withSymbols(replay), Optional.empty()).output();
    return new Result(markdown(text, output), Map.of(), Map.of(IR, text), List.of());
  }

  /** IR is reduced here as it is when it is the input. Once the time is up, no candidate counts. */
  private static String reduce(
      String ir, Step replay, Predicate<Observation> fails, Investigation investigation)
      throws InterruptedException {
    Compiler compiler = investigation.compiler();
    Workbench bench = compiler.bench(investigation.reduced().source());
    Instant end = Instant.now().plus(Comparators.max(LEAST_TIME, investigation.budget().left()));
    Oracle oracle =
        candidate ->
            Instant.now().isBefore(end)
                    && fails.test(bench.run(Map.of(IR, candidate.text()), replay, Optional.empty()))
                ? new Verdict.Reproduces()
                : new Verdict.Rejected();
    Language language = LanguageTable.forFile(IR);
    BestResult best =
        new BestResult(language.read(ir), language::size, (source, size, passes, removed) -> {});
    Reducer reducer =
        language.newReducer(
            new PassOptions(List.of(Reducer.POLISH), false, false, false),
            compiler.runner(),
            Progress.NONE);
    reducer.prepareFor(compiler);
    try (Tester tester = new Tester(investigation.executor().jobs(), language::size, test -> {})) {
      reducer.reduce(new Search(tester, oracle, best), investigation.reduced().constraints());
    }
    return best.source().text();
  }

  /** Each change of style is kept only if the IR still fails. */
  private static String inTestStyle(
      String reduced, Step replay, Predicate<Observation> fails, Workbench bench)
      throws InterruptedException {
    List<UnaryOperator<String>> changes = new ArrayList<>(TestStyle.withoutAttributes());
    Optional<String> opt = bench.tool("opt");
    String ir = reduced;
    if (opt.isPresent()) {
      Step naming =
          bench.step(
              Stream.concat(opt.stream(), TestStyle.naming(IR, "named.ll").stream()).toList());
      Optional<String> named = bench.run(Map.of(IR, ir), naming, Optional.of("named.ll")).file();
      changes.add(0, named::orElse);
    }
    changes.add(TestStyle::withRealAddresses);
    for (UnaryOperator<String> change : changes) {
      String other = change.apply(ir);
      ir =
          !other.equals(ir) && fails.test(bench.run(Map.of(IR, other), replay, Optional.empty()))
              ? other
              : ir;
    }
    return ir.replaceAll("\\n{3,}", "\n\n");
  }

  static List<String> markdown(String ir, String output) {
    String lead = Markdown.code(IR) + " fails in the same way.";
    String code = Markdown.listing("llvm", Text.decode(ir), MOST_SHOWN);
    String stack = Markdown.block("text", Excerpts.trim(output));
    return output.isEmpty() ? List.of("## IR", lead, code) : List.of("## IR", lead, code, stack);
  }

  /** A report is silent on IR that it lacks, and the user hears why. */
  private static Result none(String reason) {
    return new Result(List.of(), Map.of(), Map.of(), List.of("No IR. " + reason.replace("`", "")));
  }
}
