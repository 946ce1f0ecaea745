package offcut.lang.directive;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Splitter;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Text;

/**
 * The name of an OpenMP or OpenACC construct, such as {@code target teams loop}, in C or in
 * Fortran.
 *
 * @param words in lower case
 */
public record ConstructName(List<String> words) {
  private static final Set<String> CONSTRUCT_WORDS =
      Clauses.wordsOf(
          "target teams distribute parallel for simd loop sections section taskloop master "
              + "masked data enter exit update declare end variant kernels serial point mapper");

  private static final Set<String> STANDALONE =
      Clauses.wordsOf(
          "barrier taskwait taskyield flush cancel cancellation threadprivate requires "
              + "declare begin end enter exit update wait init shutdown set cache scan depobj "
              + "interop allocate error nothing assumes groupprivate task_iteration");

  /** OpenMP 6.0 joins the words of these directives, whose spaced forms mean the same. */
  private static final Set<String> JOINED =
      Clauses.wordsOf(
          "target_data target_enter_data target_exit_data target_update cancellation_point "
              + "declare_target declare_simd declare_variant declare_mapper declare_reduction "
              + "declare_induction");

  /** For each word of a combined construct, the clauses that it allows. */
  private static final Map<String, String> CLAUSES =
      Map.of(
          "target", "map device defaultmap is_device_ptr has_device_addr depend uses_allocators",
          "teams", "num_teams thread_limit",
          "distribute", "dist_schedule collapse lastprivate",
          "parallel",
              "num_threads proc_bind copyin num_gangs num_workers vector_length"
                  + " copy copyout present create",
          "for", "schedule ordered linear collapse lastprivate",
          "simd", "safelen simdlen aligned linear collapse lastprivate",
          "loop", "gang worker vector seq independent tile bind collapse",
          "taskloop", "grainsize num_tasks collapse lastprivate");

  /** For each construct that shares out work, the one that it is combined with. */
  private static final Map<String, String> STARTERS =
      Map.of("for", "parallel", "sections", "parallel", "distribute", "teams");

  /**
   * A shorter form of a combined construct.
   *
   * @param words the places of the words that go
   * @param clauses those that only these words allow
   */
  public record Shortening(Set<Integer> words, Set<String> clauses) {}

  /** The words that one token of a construct's name stands for. */
  public static List<String> spaced(String word) {
    return JOINED.contains(word) ? Splitter.on('_').splitToList(word) : List.of(word);
  }

  /** Whether a word may go on a construct's name, where any other would start its clauses. */
  public static boolean isContinuedBy(String word) {
    return CONSTRUCT_WORDS.contains(word) || JOINED.contains(word);
  }

  /**
   * Whether a directive that has this word first, or after {@code target}, applies to no statement.
   */
  public static boolean standsAlone(String word) {
    return STANDALONE.contains(word);
  }

  /** Whether it has one of these words. Fortran's {@code do} counts as C's {@code for}. */
  public boolean hasAny(String... wanted) {
    return words.stream().map(ConstructName::asInC).anyMatch(List.of(wanted)::contains);
  }

  private static String asInC(String word) {
    return word.equals("do") ? "for" : word;
  }

  /** Whether it applies to the loop after it. */
  public boolean isOfLoop() {
    return hasAny("for", "loop", "simd", "distribute", "taskloop");
  }

  public boolean movesData() {
    return !orders()
        && hasAny("data", "update", "declare", "threadprivate", "groupprivate", "host_data");
  }

  /** Whether it starts a region on a device. */
  public boolean offloads(boolean isOpenAcc) {
    return !movesData()
        && (hasAny("target") || (isOpenAcc && hasAny("parallel", "kernels", "serial")));
  }

  private boolean startsTeam() {
    return hasAny("parallel", "teams", "kernels");
  }

  public boolean isConcurrent() {
    return !movesData() && (startsTeam() || isOfLoop() || hasAny("task", "sections"));
  }

  /** Whether threads run its statement one at a time. */
  private boolean orders() {
    return hasAny("atomic", "critical", "ordered");
  }

  /**
   * The word without which it is no construct in any version of OpenMP. In a combined construct,
   * the part that shares out work follows the part that starts the teams or threads for it.
   */
  public Optional<String> missingWord() {
    List<String> own = words.stream().map(ConstructName::asInC).toList();
    for (int i = 1; i < own.size() && !hasAny("end", "cancel", "cancellation"); i++) {
      String needed = STARTERS.get(own.get(i));
      if (needed != null && !own.get(i - 1).equals(needed)) {
        return Optional.of(needed);
      }
    }
    return Optional.of("for")
        .filter(any -> hasAny("distribute") && hasAny("parallel") && !hasAny("for"));
  }

  /** Each run of its words, and then all its words but one, where those name a construct. */
  public List<Shortening> shortenings() {
    List<Shortening> forms = new ArrayList<>();
    for (int first = 0; first < words.size() && words.size() > 1; first++) {
      for (int last = first; last < words.size(); last++) {
        forms.add(keeping(Range.closed(first, last)::contains));
      }
    }
    for (int i = 0; i < words.size() && words.size() > 1; i++) {
      int dropped = i;
      forms.add(keeping(place -> place != dropped));
    }
    return forms.stream().filter(form -> after(form).missingWord().isEmpty()).toList();
  }

  /**
   * The shorter forms that run the same iterations on the same device, with less parallelism. A
   * level goes whole: {@code teams} without its {@code distribute} would run each iteration many
   * times.
   */
  public List<Shortening> equivalents() {
    List<String> own = words.stream().map(ConstructName::asInC).toList();
    Set<List<String>> levels =
        Stream.of(List.of("simd"), List.of("teams", "distribute"), List.of("parallel", "for"))
            .filter(own::containsAll)
            .collect(toImmutableSet());
    return Sets.powerSet(levels).stream()
        .filter(gone -> !gone.isEmpty())
        .map(
            gone ->
                keeping(place -> gone.stream().noneMatch(level -> level.contains(own.get(place)))))
        .filter(form -> after(form).isOfLoop())
        .toList();
  }

  public ConstructName after(Shortening form) {
    return new ConstructName(
        IntStream.range(0, words.size())
            .filter(i -> !form.words.contains(i))
            .mapToObj(words::get)
            .toList());
  }

  private Shortening keeping(IntPredicate keeps) {
    Set<Integer> dropped = new TreeSet<>();
    Set<String> allowed = new HashSet<>();
    Set<String> disallowed = new HashSet<>();
    for (int i = 0; i < words.size(); i++) {
      List<String> clauses = Text.words(CLAUSES.getOrDefault(asInC(words.get(i)), ""));
      (keeps.test(i) ? allowed : disallowed).addAll(clauses);
      if (!keeps.test(i)) {
        dropped.add(i);
      }
    }
    return new Shortening(dropped, Sets.difference(disallowed, allowed));
  }
}
