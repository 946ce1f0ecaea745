package offcut.lang.directive;

import java.util.Set;
import offcut.core.Text;

/**
 * What the clauses of OpenMP and OpenACC are for, by their names, which are the same in every
 * language.
 */
public final class Clauses {

  private static final Set<String> OF_A_VALUE =
      wordsOf(
          "if num_threads num_teams thread_limit num_gangs num_workers vector_length schedule dist_schedule device"
              + " grainsize num_tasks priority final");

  private static final Set<String> COMMON =
      wordsOf(
          "map to from tofrom copy copyin copyout shared num_threads num_teams num_gangs num_workers thread_limit");

  private Clauses() {}

  static Set<String> wordsOf(String list) {
    return Set.copyOf(Text.words(list));
  }

  /**
   * Whether so many programs have this clause or modifier that it says nothing of a failure's
   * cause.
   */
  public static boolean isCommon(String word) {
    return COMMON.contains(word);
  }

  /**
   * Whether what stands before its colon are modifiers, as in {@code map(to: a)} but not {@code
   * linear(a: 2)}.
   */
  public static boolean startsWithModifiers(String clause) {
    return !clause.equals("linear") && !clause.equals("aligned");
  }

  /** Whether it gives each thread a copy of which nothing is left afterwards. */
  public static boolean privatises(String clause) {
    return clause.equals("private") || clause.equals("firstprivate");
  }

  /**
   * Whether a clause, with a blank between its tokens, counts on what the rest of its program does:
   * on data that is present, or on a later wait.
   */
  public static boolean assumesSurroundings(String clause) {
    return clause.matches("nowait|(async|wait|depend)\\b.*|default \\( (present|none) \\)");
  }

  /** Whether it lists variables, and does not only read a value. */
  public static boolean listsVariables(String clause) {
    return !OF_A_VALUE.contains(clause);
  }

  /** Whether a program computes the same without it. */
  public static boolean onlyTunes(String clause) {
    return clause.matches(
        "(dist_)?schedule|num_\\w+|thread_limit|vector_length|simdlen|proc_bind|nowait|tile|grainsize|collapse");
  }

  /** Whether a program may still be right without it, as it is not without a reduction. */
  public static boolean mayGo(String clause) {
    return !clause.endsWith("reduction") && !clause.endsWith("private") && !clause.equals("linear");
  }
}
