package offcut.lang.fortran;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import offcut.core.Bundle;
import offcut.core.Edit;
import offcut.core.Progress;
import offcut.core.Proposal;
import offcut.core.Size;
import offcut.core.Source;
import offcut.lang.api.Confirmed;
import offcut.lang.api.Constraints;
import offcut.lang.api.PassListing;
import offcut.lang.api.PassListing.Tier;
import offcut.lang.api.PassOptions;
import offcut.lang.api.Reducer;
import offcut.lang.fortran.passes.FortranPassTable;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.oracle.InterestingnessTest;
import offcut.search.Cancellation;
import offcut.search.Plan;
import offcut.search.Search;
import offcut.toolchain.Compiler;

/**
 * The steps of a reduction of Fortran: bring in modules and includes, run the passes, lay the
 * result out.
 */
record FortranReducer(SourceForm form, PassOptions options, Progress progress) implements Reducer {
  private static final String ISOLATE = "isolate";

  /** Above this many tokens, the finer passes cost more to plan than they gain. */
  private static final int HUGE = 30_000;

  private static final int LAST_RESORT_PATIENCE = 100;

  @Override
  public InterestingnessTest isolate(Confirmed failure, Search search) throws InterruptedException {
    Compiler compiler = failure.compiler();
    FortranInliner inliner = new FortranInliner(compiler, form);
    String merged = Bundle.SEPARATOR.matcher(search.best().text()).replaceAll("\n");
    search.tryCandidate(ISOLATE, Source.of(merged));
    search.tryCandidate(
        ISOLATE,
        inliner.withIncludes(
            Source.of(
                Bundle.SEPARATOR.matcher(search.best().text()).find()
                    ? search.best().text()
                    : inliner.preprocessed(search.best().text()))));
    search.tryCandidate(ISOLATE, inliner.withConditionalLines(search.best()));
    if (!search.tryCandidate(ISOLATE, inliner.withModules(search.best())).reproduces()) {
      progress.note(
          "The failure goes away when the modules are in the same file, so the result needs their .mod files.");
    }
    return failure.test();
  }

  /** In lower case, any two spellings of a program take the same course. */
  @Override
  public void slice(Search search, Constraints constraints) throws InterruptedException {
    FortranFile file = parse(search.best());
    if (!search.tryCandidate("layout", laidOut(file, true)).reproduces()) {
      search.tryCandidate("layout", laidOut(file, false));
    }
  }

  @Override
  public void reduce(Search search, Constraints constraints) throws InterruptedException {
    progress.stage("reducing");
    search.result().editVerbatim();
    do {
      search.minimise(source -> plan(source, Set.of(Tier.BULK), constraints));
      do {
        search.minimise(
            source ->
                plan(
                    source,
                    size(source.text(), form).tokens() > HUGE ? Set.of(Tier.BULK) : Tier.USUAL,
                    constraints));
      } while (search.forgetOldFailures());
    } while (search.minimise(
        source -> plan(source, Set.of(Tier.LAST_RESORT), constraints),
        options.thorough() ? Integer.MAX_VALUE : LAST_RESORT_PATIENCE));
    format(search, constraints);
  }

  @Override
  public void format(Search search, Constraints constraints) throws InterruptedException {
    search.tryCandidate("format", laidOut(parse(search.best()), false));
  }

  private FortranFile parse(Source source) {
    return new FortranFile(source, form);
  }

  /** One statement to a line, indented, and with no comment. Macros are left in their own case. */
  private static Source laidOut(FortranFile file, boolean inLowerCase) {
    boolean lowers = inLowerCase && !file.source().text().matches("(?sm).*^\\s*#\\s*(?!pragma).*");
    UnaryOperator<String> spelling =
        token -> lowers && !token.matches("(?s).*['\"].*") ? Ascii.toLowerCase(token) : token;
    String text =
        file.statements().stream()
            .map(
                statement ->
                    file.render(
                        statement.tokens().stream().map(spelling).toList(),
                        file.depthOf(statement)))
            .collect(joining());
    return Source.of(text).verbatim();
  }

  private Plan plan(Source source, Set<Tier> tiers, Constraints constraints) {
    FortranFile file = parse(source);
    List<Proposal> proposals = new ArrayList<>();
    for (PassListing<FortranFile> row : FortranPassTable.ALL) {
      if (tiers.contains(row.tier()) && options.selects(row.name())) {
        row.pass()
            .edits(file)
            .filter(edit -> !edit.isEmpty())
            .forEach(
                edit ->
                    proposals.add(
                        new Proposal(row.name(), edit, gainOf(edit, source), row.prior())));
      }
    }
    FortranValidity known = FortranValidity.of(file);
    return new Plan(
        proposals,
        candidate ->
            !constraints.compiles()
                || FortranValidity.of(parse(candidate)).keepsThatOf(known, constraints));
  }

  /** By bytes, of which a token has about four. */
  private static double gainOf(Edit edit, Source source) {
    Cancellation.check();
    return Math.max(
        0.25,
        edit.splices().stream()
                .mapToInt(splice -> source.text(splice).length() - splice.text().length())
                .sum()
            / 4.0);
  }

  static Size size(String text, SourceForm form) {
    List<String> tokens =
        new FortranFile(Source.of(text), form)
            .statements().stream().flatMap(statement -> statement.tokens().stream()).toList();
    return new Size(
        tokens.size(),
        tokens.stream().mapToInt(String::length).sum(),
        tokens.stream().flatMapToInt(String::chars).asLongStream().sum());
  }
}
