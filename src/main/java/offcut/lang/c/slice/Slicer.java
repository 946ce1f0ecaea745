package offcut.lang.c.slice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Tokens;
import offcut.search.Search;
import offcut.toolchain.message.Diagnostics;

/** Tests slices of a program, and widens their criterion where one is not interesting. */
public final class Slicer {
  public static final String PASS = "slice";

  /** Above this many tokens, it pays to cut coarsely first. */
  public static final int LARGE = 3000;

  private static final int[] BODY_DEPTHS = {
    SliceCriterion.NO_BODIES, 0, 1, 2, 4, SliceCriterion.ALL_BODIES
  };
  private static final int MOST_REPAIRS = 12;
  private static final int MOST_BISECTIONS = 4;

  /** Fewer unused tokens than this are left to delta debugging, which needs no repairs. */
  private static final int WORTH_A_REPAIR = 1000;

  private final Search search;
  private final Predicate<Source> admissible;
  private final String pass;
  private SliceCriterion criterion = SliceCriterion.PLAIN;

  /** Its tests are counted under the name of the given pass or stage. */
  public Slicer(Search search, Predicate<Source> admissible, String pass) {
    this.pass = pass;
    this.search = search;
    this.admissible = admissible;
  }

  /** What is unused now, by the criterion as it has been repaired so far. */
  public Slice slice(Program program) {
    return DependencyGraph.of(program).slice(criterion);
  }

  public boolean isDue(Program program) {
    int tokens = program.tokens().count();
    return tokens > WORTH_A_REPAIR
        && slice(program).droppedTokens() >= Math.max(WORTH_A_REPAIR, tokens / 8);
  }

  /** Whether {@link #cutBodies} is worth its tests. */
  public static boolean isLarge(Program program) {
    return program.tokens().count() > LARGE;
  }

  /**
   * The first cut of a large file: also drops the bodies of functions deep in its headers.
   *
   * @param heading inserts what each candidate must start with
   */
  public boolean cutBodies(Program program, Edit heading) throws InterruptedException {
    for (int depth : BODY_DEPTHS) {
      if (tryWithRepairs(program, criterion.withDepth(depth), heading).isPresent()) {
        return true;
      }
    }
    return false;
  }

  /** The first cut of a large file that must keep every body which it calls. */
  public boolean cutUnused(Program program, Edit heading) throws InterruptedException {
    return tryWithRepairs(program, criterion, heading).isPresent();
  }

  /** Drops all that is unused, and keeps the repaired criterion for later slices. */
  public void sweep(Program program) throws InterruptedException {
    Optional<SliceCriterion> repaired = tryWithRepairs(program, criterion, Edit.NONE);
    if (repaired.isEmpty()) {
      repaired = tryWithRepairs(program, criterion.unguarded(), Edit.NONE);
    }
    criterion = repaired.isPresent() ? repaired.get() : bisect(program);
  }

  /** Puts back what the compiler's errors name, until they name nothing new. */
  private Optional<SliceCriterion> tryWithRepairs(
      Program program, SliceCriterion first, Edit heading) throws InterruptedException {
    SliceCriterion current = first;
    for (int repairs = 0; repairs <= MOST_REPAIRS; repairs++) {
      Source candidate = candidate(program, current).apply(heading);
      if (!(tryCandidate(candidate) instanceof Verdict.Rejected rejected)) {
        return Optional.of(current);
      }
      Set<String> missing = Diagnostics.quotedNames(rejected.diagnostics());
      if (current.names().containsAll(missing) && first.depth() != SliceCriterion.NO_BODIES) {
        missing = namesOnLines(Diagnostics.errorLines(rejected.diagnostics()), candidate);
      }
      if (current.names().containsAll(missing)) {
        break;
      }
      current = current.naming(missing);
    }
    return Optional.empty();
  }

  /** Some errors, such as one about an operator's operands, quote nothing that is missing. */
  private static Set<String> namesOnLines(Set<Integer> lines, Source candidate) {
    int markers = candidate.text().startsWith("# 1 ") ? 1 : 0;
    List<String> all = candidate.text().lines().toList();
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < all.size(); i++) {
      text.append(lines.contains(i + 1 - markers) ? all.get(i) + "\n" : "");
    }
    Tokens tokens = new Tokens(text.toString());
    Set<String> names = new LinkedHashSet<>();
    for (int i = 0; i < tokens.count(); i++) {
      names.add((tokens.isIdentifier(i) ? "" : "operator") + tokens.spelling(i));
    }
    return names;
  }

  /**
   * Where no error names them, finds the needed units one by one. Units are put back with all that
   * they need, so each candidate compiles.
   */
  private SliceCriterion bisect(Program program) throws InterruptedException {
    Source source = program.source();
    SliceCriterion current = criterion;
    List<SliceUnit> suspects = new ArrayList<>(slice(program).dropped());
    suspects.sort(Comparator.comparing(unit -> source.isLibrary(unit.node())));
    for (int found = 0; found < MOST_BISECTIONS && !suspects.isEmpty(); found++) {
      int needed = shortestPrefix(program, current, suspects);
      current = current.pinning(suspects.subList(needed - 1, needed), source);
      suspects = new ArrayList<>(suspects.subList(0, needed - 1));
      suspects.retainAll(Set.copyOf(DependencyGraph.of(program).slice(current).dropped()));
      if (tryCandidate(candidate(program, current)).reproduces()) {
        return current;
      }
    }
    return current.pinning(suspects, source);
  }

  /** All the suspects together are known to be enough, and none to be too few. */
  private int shortestPrefix(Program program, SliceCriterion base, List<SliceUnit> suspects)
      throws InterruptedException {
    int tooFew = 0;
    int enough = suspects.size();
    while (enough - tooFew > 1) {
      int low = tooFew;
      int width = enough - tooFew;
      int probes = Math.min(search.tester().jobs(), width - 1);
      List<Integer> lengths = new ArrayList<>();
      List<Source> candidates = new ArrayList<>();
      for (int i = 1; i <= probes; i++) {
        tooFew = low + (int) ((long) width * i / (probes + 1));
        SliceCriterion probe = base.pinning(suspects.subList(0, tooFew), program.source());
        Source candidate = candidate(program, probe);
        if (admissible.test(candidate)) {
          lengths.add(tooFew);
          candidates.add(candidate);
        }
      }
      int first = search.tryFirstOf(pass, candidates).map(candidates::indexOf).orElse(-1);
      if (first >= 0) {
        enough = lengths.get(first);
        tooFew = first == 0 ? low : lengths.get(first - 1);
      }
    }
    return enough;
  }

  private Verdict tryCandidate(Source candidate) throws InterruptedException {
    boolean isAdmissible = admissible.test(candidate);
    return isAdmissible ? search.tryCandidate(pass, candidate) : new Verdict.Rejected();
  }

  private static Source candidate(Program program, SliceCriterion tried) {
    return program.source().apply(DependencyGraph.of(program).slice(tried).edit());
  }
}
