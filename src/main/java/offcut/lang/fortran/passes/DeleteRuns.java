package offcut.lang.fortran.passes;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.core.Span;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;

/**
 * Halves long lists: of units, of statements, and of whatever commas separate. It needs no names,
 * so it comes first in a file of any size, and it works on a statement that the grammar rejects.
 */
final class DeleteRuns {
  /** Other passes do as well on a shorter run. */
  private static final int SHORTEST = 4;

  /** A list is cut into no more parts than this at once. It is planned again once it is shorter. */
  private static final int MOST_PARTS = 64;

  private DeleteRuns() {}

  /** Leaves declarations alone, which would take no use along and so seldom compile. */
  static Stream<Change> ofCode(FortranProgram program) {
    return of(program.file(), it -> !it.isSpecification() || it.head().keyword().equals("data"));
  }

  /** Also cuts through declarations, which suits a test that does not compile its file. */
  static Stream<Change> ofAnything(FortranProgram program) {
    return of(program.file(), any -> true);
  }

  private static Stream<Change> of(FortranFile file, Predicate<Construct> mayGo) {
    List<Change> changes = new ArrayList<>();
    Stream.concat(Stream.of(file.top()), file.constructs().map(Construct::body))
        .filter(list -> list.size() >= SHORTEST)
        .flatMap(list -> stretchesOf(list, mayGo).stream())
        .flatMap(DeleteRuns::runsOf)
        .forEach(
            run ->
                changes.add(
                    new Change(file).delete(run.get(0).head(), run.get(run.size() - 1).last())));
    for (Statement statement :
        file.constructs()
            .filter(it -> mayGo.test(it) && !it.isUnit())
            .map(Construct::head)
            .toList()) {
      commaListsOf(statement).stream()
          .flatMap(DeleteRuns::runsOf)
          .forEach(
              run ->
                  changes.add(
                      new Change(file)
                          .remove(statement, run.get(0).start(), run.get(run.size() - 1).end())));
    }
    return changes.stream();
  }

  /** The parts of a body between the statements that it needs, such as {@code contains}. */
  private static List<List<Construct>> stretchesOf(
      List<Construct> body, Predicate<Construct> mayGo) {
    List<List<Construct>> stretches = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= body.size(); i++) {
      if (i == body.size()
          || !mayGo.test(body.get(i))
          || body.get(i).head().isContains()
          || body.get(i).head().is("implicitNone", "ending")) {
        stretches.add(body.subList(start, i));
        start = i + 1;
      }
    }
    return stretches;
  }

  /** Each list has the tokens from each of its commas up to the next. So its first item stays. */
  private static List<List<Span>> commaListsOf(Statement statement) {
    List<List<Span>> lists = new ArrayList<>();
    int size = statement.tokens().size();
    Deque<List<Integer>> open = new ArrayDeque<>(List.of(new ArrayList<>()));
    for (int i = 0; size > 4 * SHORTEST && i <= size; i++) {
      String token = statement.word(i);
      if (token.equals("(") || token.equals("[")) {
        open.push(new ArrayList<>());
      } else if (token.equals(",")) {
        open.element().add(i);
      } else if (token.equals("::") && open.size() == 1) {
        open.element().clear();
      } else if (i == size || ((token.equals(")") || token.equals("]")) && open.size() > 1)) {
        List<Integer> commas = open.pop();
        commas.add(statement.word(i - 1).equals("/") ? i - 1 : i);
        lists.add(Streams.zip(commas.stream(), commas.stream().skip(1), Span::of).toList());
      }
    }
    return lists;
  }

  /** All of a list, its halves, its quarters, and so on. */
  private static <T> Stream<List<T>> runsOf(List<T> list) {
    List<List<T>> runs = new ArrayList<>();
    for (int parts = 1; parts <= MOST_PARTS && list.size() >= parts * SHORTEST; parts *= 2) {
      runs.addAll(Lists.partition(list, IntMath.divide(list.size(), parts, RoundingMode.CEILING)));
    }
    return runs.stream();
  }
}
