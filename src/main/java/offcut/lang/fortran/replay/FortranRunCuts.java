package offcut.lang.fortran.replay;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.api.RunCuts;
import offcut.lang.fortran.passes.Change;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** What {@link RunCuts} needs to know of a program in Fortran. */
public record FortranRunCuts(FortranFile file) implements RunCuts.Structure {
  /**
   * The executable parts of its subroutines, and the branches and loops in those and in its main
   * program.
   */
  @Override
  public List<RunCuts.Stretch> stretches() {
    List<RunCuts.Stretch> stretches = new ArrayList<>();
    file.top().forEach(construct -> add(construct, stretches));
    return stretches;
  }

  /** A function may be called from an output statement, inside which no other may run. */
  private void add(Construct construct, List<RunCuts.Stretch> stretches) {
    Statement head = construct.head();
    boolean isFunction =
        construct.isUnit() && head.tokens().stream().anyMatch("function"::equalsIgnoreCase);
    if (isFunction
        || FortranPieces.isPure(construct)
        || head.spelling(head.body())
            .matches("(do concurrent|where|forall|interface|abstract|type)\\b.*")) {
      return;
    }
    List<Construct> run = new ArrayList<>();
    boolean branches = head.is("blockStart") && head.keyword().matches("if|do|select.*");
    for (Construct inner :
        construct.isProcedure()
            ? construct.executablePart()
            : branches ? construct.body() : List.<Construct>of()) {
      if (inner.head().is("divider")) {
        addStretch(run, stretches);
        run.clear();
      } else {
        run.add(inner);
      }
    }
    addStretch(run, stretches);
    construct.body().forEach(inner -> add(inner, stretches));
  }

  private void addStretch(List<Construct> run, List<RunCuts.Stretch> stretches) {
    if (run.isEmpty()) {
      return;
    }
    Change removal = new Change(file);
    run.forEach(removal::delete);
    int start = run.get(0).head().start();
    IntFunction<Edit> probe =
        number ->
            Edit.insert(
                start,
                Stream.of(
                        "block",
                        "logical, save :: offcut_ran = .false.",
                        "if (.not. offcut_ran) print '(a)', '" + RunCuts.MARK + " " + number + "'",
                        "offcut_ran = .true.",
                        "end block")
                    .map(statement -> file.form().lines("", statement))
                    .collect(joining("", "\n", "")));
    stretches.add(new RunCuts.Stretch(probe, removal.edit()));
  }

  @Override
  public Edit toHost() {
    return FortranPieces.withoutRegions(file);
  }

  /** The counted loops that call a subroutine or hold a region, the largest first. */
  @Override
  public List<IntFunction<Edit>> timeLoops() {
    List<IntFunction<Edit>> endings = new ArrayList<>();
    for (Construct loop :
        file.constructs()
            .filter(
                it ->
                    it.head().keyword().equals("do")
                        && it.head().body().children("expression").size() == 2)
            .filter(
                it ->
                    file.parentOf(it)
                        .filter(
                            outer -> outer.isLoopDirective() || outer.head().keyword().equals("do"))
                        .isEmpty())
            .filter(it -> it.statements().anyMatch(inner -> inner.is("call", "directive")))
            .sorted(Comparator.comparingLong(it -> -it.statements().count()))
            .toList()) {
      Statement head = loop.head();
      Phrase bound = head.body().children("expression").get(1);
      endings.add(
          steps ->
              RunCuts.mayExceed(head.spelling(bound), steps)
                  ? new Change(file)
                      .replace(head, bound.first(), bound.end(), List.of("" + steps))
                      .edit()
                  : Edit.NONE);
    }
    return endings;
  }
}
