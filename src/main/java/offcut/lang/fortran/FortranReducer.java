package offcut.lang.fortran;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.UnaryOperator;
import offcut.core.Bundle;
import offcut.core.Progress;
import offcut.core.Size;
import offcut.core.Source;
import offcut.lang.api.Confirmed;
import offcut.lang.api.Constraints;
import offcut.lang.api.PassOptions;
import offcut.lang.api.ProgramRuns;
import offcut.lang.api.Reducer;
import offcut.lang.api.RunCuts;
import offcut.lang.fortran.replay.FortranRunCuts;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.oracle.InterestingnessTest;
import offcut.search.Search;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;

/**
 * The steps of a reduction of Fortran: bring in modules and includes, run the passes, lay the
 * result out.
 */
record FortranReducer(SourceForm form, PassOptions options, Progress progress) implements Reducer {
  private static final String ISOLATE = "isolate";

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
  public void cutHostProgram(Search search, Constraints constraints, ProgramRuns runs)
      throws InterruptedException {
    search.result().editVerbatim();
    new RunCuts(search, runs).run(source -> new FortranRunCuts(parse(source)), options);
  }

  @Override
  public void reduce(Search search, Constraints constraints) throws InterruptedException {
    search.result().editVerbatim();
    new FortranPassSchedule(form, search, constraints, options, progress).run();
    format(search, constraints);
  }

  @Override
  public void format(Search search, Constraints constraints) throws InterruptedException {
    search.tryCandidate("format", laidOut(parse(search.best()), false));
  }

  @Override
  public List<Source> withSelfCheck(
      Source program, Constraints constraints, String expected, ProgramRuns runs, Command build)
      throws InterruptedException {
    return Lists.transform(
        new FortranSelfCheck(parse(program.verbatim()), runs).sources(),
        checked -> laidOut(parse(checked), false));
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
