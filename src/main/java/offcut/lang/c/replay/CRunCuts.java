package offcut.lang.c.replay;

import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.api.RunCuts;
import offcut.lang.c.analysis.DirectiveRegion;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** What {@link RunCuts} needs to know of a program in C or C++. */
public record CRunCuts(Program program) implements RunCuts.Structure {

  /** The bodies of its host code's branches and loops, and of its functions that return nothing. */
  @Override
  public List<RunCuts.Stretch> stretches() {
    List<RunCuts.Stretch> stretches = new ArrayList<>();
    for (Node block :
        program.ownCode().nodes(Kind.BLOCK).filter(RecordedValues::runsOnHost).toList()) {
      boolean isBody =
          block.parent().is(Kind.FUNCTION_BODY)
              && !FunctionDecl.around(block).orElseThrow().returnsValue();
      if (isBody || block.parent().is(Kind.IF_STATEMENT, Kind.LOOP)) {
        IntFunction<Edit> probe =
            number ->
                Edit.insert(
                    block.start() + 1,
                    " static char offcut_ran; if (!offcut_ran) offcut_ran = 1, __builtin_printf(\""
                        + RunCuts.MARK
                        + " "
                        + number
                        + "\\n\");");
        stretches.add(new RunCuts.Stretch(probe, Edit.delete(block.inside())));
      }
    }
    return stretches;
  }

  @Override
  public Edit toHost() {
    return Regions.withoutDirectives(program.tree().root());
  }

  /**
   * The outermost counted loops that call a function of the program's, or hold a region or a
   * launch.
   */
  @Override
  public List<IntFunction<Edit>> timeLoops() {
    List<Node> loops =
        program
            .ownCode()
            .nodes(Kind.LOOP)
            .filter(
                loop ->
                    loop.enclosing(Kind.DIRECTED)
                        .filter(
                            it ->
                                it.last() == loop
                                    && new DirectiveRegion(it.first()).name().isOfLoop())
                        .isEmpty())
            .filter(RecordedValues::runsOnHost)
            .filter(
                loop ->
                    loop.last().subtree().anyMatch(it -> it.is(Kind.DIRECTED, Kind.LAUNCH))
                        || loop.last()
                            .subtree(Kind.EXPRESSION_STATEMENT)
                            .anyMatch(
                                it ->
                                    it.first().is(Kind.CALL)
                                        && program.names().meaning(it.first().first()).isPresent()))
            .toList();
    List<IntFunction<Edit>> endings = new ArrayList<>();
    for (Node loop :
        Regions.notNested(loops).stream().sorted(comparingInt(it -> -it.size())).toList()) {
      loop.items(Kind.CONDITION).stream()
          .flatMap(part -> part.subtree(Kind.BINARY))
          .filter(test -> Call.operatorOf(test).matches("<=?") && test.wordAfter().equals(";"))
          .map(Node::last)
          .findFirst()
          .ifPresent(
              bound ->
                  endings.add(
                      steps ->
                          RunCuts.mayExceed(bound.text(), steps)
                              ? Edit.replace(bound, "" + steps)
                              : Edit.NONE));
    }
    return endings;
  }

  /** For the list of passes: the removal of each stretch. */
  public static Stream<Edit> removals(Program program) {
    return new CRunCuts(program).stretches().stream().map(RunCuts.Stretch::removal);
  }

  /** For the list of passes: each time loop, ended at its first step. */
  public static Stream<Edit> firstSteps(Program program) {
    return new CRunCuts(program).timeLoops().stream().map(endingAt -> endingAt.apply(1));
  }
}
