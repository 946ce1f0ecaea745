package offcut.lang.api;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import offcut.core.Edit;
import offcut.core.Proposal;
import offcut.core.Source;
import offcut.search.Plan;
import offcut.search.Search;

/** The large cuts of a program that fails when it runs, for which no replay was found. */
public record RunCuts(Search search, ProgramRuns runs) {
  public static final String UNRUN = "delete-unrun";
  public static final String SHORTEN = "shorten-loop";

  /** A probe prints this and its number on a line, the first time that it is passed. */
  public static final String MARK = "offcut-ran";

  /** A smaller program, such as a replay, is reduced about as quickly by the passes. */
  private static final int SMALLEST_PROGRAM = 300;

  private static final Pattern PROBE = Pattern.compile(" ?" + MARK + " +(\\d+)\n");

  /** The failing build takes a few branches that the reference does not, such as its complaint. */
  private static final double PRIOR = 0.97;

  private static final int MOST_STEPS = 1024;
  private static final int MOST_LOOPS = 3;

  /**
   * A run of statements: how to make it say that it is reached, given its number, and how to delete
   * it.
   */
  public record Stretch(IntFunction<Edit> probe, Edit removal) {}

  /** What a language knows of one source. */
  public interface Structure {
    List<Stretch> stretches();

    /** The edit under which all probes run on the host. */
    Edit toHost();

    /**
     * For each loop that may count time steps, the edit that ends it at a step, if that is earlier.
     */
    List<IntFunction<Edit>> timeLoops();
  }

  public void run(Function<Source, Structure> language, PassOptions options)
      throws InterruptedException {
    if (search.size().tokens() < SMALLEST_PROGRAM) {
      return;
    }
    if (options.selects(SHORTEN)) {
      shorten(language.andThen(Structure::timeLoops));
    }
    if (options.selects(UNRUN)) {
      Structure structure = language.apply(search.best());
      deleteUnrun(structure.stretches(), structure.toHost());
    }
  }

  /**
   * Deletes the stretches that the reference run does not reach before it prints the first line
   * that the failing run gets wrong. Those have never run, or cannot have led to the wrong value.
   */
  private void deleteUnrun(List<Stretch> stretches, Edit toHost) throws InterruptedException {
    Source source = search.best();
    Edit probes =
        Edit.all(
            IntStream.range(0, stretches.size()).mapToObj(i -> stretches.get(i).probe.apply(i)));
    Optional<String> printed =
        stretches.isEmpty()
            ? Optional.empty()
            : runs.expectedOutput(source.apply(probes.and(toHost)));
    if (printed.isEmpty()) {
      return;
    }
    int lastLine =
        runs.firstWrongLine(source).map(ProgramRuns.WrongLine::index).orElse(Integer.MAX_VALUE);
    Set<Integer> reached = new HashSet<>();
    int lines = 0;
    int position = 0;
    for (MatchResult probe : PROBE.matcher(printed.get()).results().toList()) {
      lines += CharMatcher.is('\n').countIn(printed.get().substring(position, probe.start()));
      position = probe.end();
      if (lines <= lastLine) {
        reached.add(Integer.valueOf(probe.group(1)));
      }
    }
    List<Proposal> proposals = new ArrayList<>();
    for (int i = 0; i < stretches.size(); i++) {
      Edit removal = stretches.get(i).removal;
      int bytes =
          removal.splices().stream().mapToInt(splice -> splice.end() - splice.start()).sum();
      if (!reached.contains(i) && bytes > 0) {
        proposals.add(new Proposal(UNRUN, removal, bytes, PRIOR));
      }
    }
    // The edits are of this source, and the search keeps them until it has tried them all.
    search.minimise(
        best -> best.equals(source) ? new Plan(proposals, candidate -> true) : Plan.NOTHING);
  }

  /**
   * Ends each time loop at the least power of two at which the program still fails. That gains no
   * token, but makes every later test shorter.
   */
  private void shorten(Function<Source, List<IntFunction<Edit>>> loops)
      throws InterruptedException {
    for (int i = 0; i < MOST_LOOPS; i++) {
      Source source = search.best();
      List<IntFunction<Edit>> endings = loops.apply(source);
      if (i >= endings.size()) {
        return;
      }
      search.tryFirstOf(
          SHORTEN,
          IntStream.iterate(1, steps -> steps <= MOST_STEPS, steps -> 2 * steps)
              .mapToObj(endings.get(i))
              .takeWhile(edit -> !edit.isEmpty())
              .map(source::apply)
              .toList());
    }
  }

  /** Whether a loop's bound may be more than a number of steps. */
  public static boolean mayExceed(String bound, int steps) {
    return !bound.matches("\\d{1,9}") || Integer.parseInt(bound) > steps;
  }
}
