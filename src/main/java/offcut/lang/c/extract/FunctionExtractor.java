package offcut.lang.c.extract;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Span;
import offcut.core.Verdict;
import offcut.lang.c.analysis.OffloadModel;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.search.Search;
import offcut.toolchain.family.EmittedFunction;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.FaultClues;

/**
 * Tries the function at fault alone, as an expert would. A candidate is one function with plain
 * types, in a bare target region or kernel. It has no header in it, so its test is cheap, and one
 * that is interesting removes all callers and libraries at once.
 */
public final class FunctionExtractor {
  public static final String PASS = "extract-function";

  public static final String MAIN = "int main(void) {}\n";

  /** A smaller program is reduced about as quickly by the passes. */
  private static final int SMALLEST_PROGRAM = 300;

  private static final int FEWEST_TESTS = 12;
  private static final int MOST_TESTS = 60;
  private static final int TOKENS_PER_TEST = 4000;
  private static final int MOST_REPAIRS = 3;

  /** Its {@code rank} is low if the suspect, the guessed type and the harness are likely ones. */
  private record Attempt(String text, int rank, int repairs) {}

  private final Program program;
  private final FaultClues clues;

  public FunctionExtractor(Program program, FaultClues clues) {
    this.program = program;
    this.clues = clues;
  }

  /** The candidates from the user's own functions, each in place of the whole program. */
  public static Stream<Edit> edits(Program program) {
    FunctionExtractor extractor = new FunctionExtractor(program, FaultClues.NONE);
    Span all = Span.of(0, program.source().text().length());
    return extractor.attempts(Suspect.inOwnCode(program, FaultClues.NONE)).stream()
        .map(it -> Edit.replace(all, it.text));
  }

  public static boolean isWorthwhile(Program program) {
    return program.tokens().count() >= SMALLEST_PROGRAM;
  }

  /** Tries the user's own functions, with the types that their declarations show or a guess. */
  public boolean tryOwnCode(Search search) throws InterruptedException {
    return tryAll(attempts(Suspect.inOwnCode(program, clues)), search);
  }

  /** Tries the functions that the compiler emits for this program, with the types that it gives. */
  public boolean tryEmitted(List<EmittedFunction> emitted, Search search)
      throws InterruptedException {
    return tryAll(attempts(Suspect.amongEmitted(emitted, program, clues)), search);
  }

  private boolean usesComplexNumbers() {
    return program.tree().nodes(Kind.PART).stream()
        .anyMatch(
            part ->
                part.word(0).equals("complex")
                    && part.word(2).matches("double|float|\\w*[rR]eal\\w*"));
  }

  /** For a link, with a {@code main} and with no function that lacks a body. */
  private String linkable(String text) {
    return program.constraints().links()
        ? text.lines().map(Externals::asPointer).collect(joining("\n", "", "\n" + MAIN))
        : text;
  }

  private int budget() {
    return Math.min(MOST_TESTS, FEWEST_TESTS + program.tokens().count() / TOKENS_PER_TEST);
  }

  private List<Attempt> attempts(List<Suspect> suspects) {
    Set<OffloadModel> models = OffloadModel.of(program);
    List<String> guesses =
        Stream.concat(
                program
                    .ownCode()
                    .nodes(Kind.BUILTIN_TYPE)
                    .map(Node::spelling)
                    .filter(Suspect.RARE_TYPE.asPredicate())
                    .distinct()
                    .limit(2),
                Stream.of("_Complex double", "int").skip(usesComplexNumbers() ? 0 : 1))
            .toList();
    List<Attempt> attempts = new ArrayList<>();
    for (Suspect suspect : Iterables.limit(suspects, budget())) {
      for (int guess = 0; guess < guesses.size(); guess++) {
        PlainFunction function =
            PlainFunction.of(
                suspect.function(), new PlainTypes(program, suspect.known(), guesses.get(guess)));
        boolean hasRareType = Suspect.RARE_TYPE.matcher(function.definition("")).find();
        List<Harness> harnesses =
            suspect.score() > 0 || hasRareType ? Harness.suiting(function, models) : List.of();
        // Division is what a back end most often lacks for a type.
        int score =
            suspect.score() + (hasRareType && function.body().matches("(?s).* [/%]=? .*") ? 3 : 0);
        for (int harness = 0; harness < harnesses.size(); harness++) {
          attempts.add(
              new Attempt(
                  linkable(harnesses.get(harness).around(function)), guess + harness - score, 0));
        }
      }
    }
    attempts.sort(comparingInt(Attempt::rank));
    Set<String> seen = new HashSet<>();
    return attempts.stream().filter(attempt -> seen.add(attempt.text)).toList();
  }

  private boolean tryAll(List<Attempt> attempts, Search search) throws InterruptedException {
    Deque<Attempt> queue = new ArrayDeque<>(attempts);
    int jobs = search.tester().jobs();
    for (int tests = 0; tests < budget() && !queue.isEmpty(); tests += jobs) {
      List<Attempt> group =
          Stream.generate(queue::remove).limit(Math.min(jobs, queue.size())).toList();
      List<Verdict> verdicts =
          search.tryEach(PASS, group.stream().map(attempt -> Source.of(attempt.text)).toList());
      if (verdicts.stream().anyMatch(Verdict::reproduces)) {
        return true;
      }
      for (int i = group.size() - 1; i >= 0; i--) {
        if (verdicts.get(i) instanceof Verdict.Rejected rejected) {
          repaired(group.get(i), rejected.diagnostics()).ifPresent(queue::push);
        }
      }
    }
    return false;
  }

  /**
   * Empties the simple statements that do not compile, and deletes such directives. Where a later
   * tool misses the functions without a body, they become pointers to functions.
   */
  private static Optional<Attempt> repaired(Attempt attempt, String diagnostics) {
    Set<Integer> wrong = Diagnostics.errorLines(diagnostics);
    List<String> lines = new ArrayList<>(attempt.text.lines().toList());
    for (int number : wrong) {
      if (number >= 1 && number <= lines.size()) {
        lines.set(
            number - 1, lines.get(number - 1).replaceFirst("^#.*", "").replaceFirst("^.*;$", ";"));
      }
    }
    if (Diagnostics.missesSymbol(diagnostics)) {
      lines.replaceAll(Externals::asPointer);
    }
    String text = String.join("\n", lines) + "\n";
    boolean isNew = !text.equals(attempt.text) && attempt.repairs < MOST_REPAIRS;
    return isNew
        ? Optional.of(new Attempt(text, attempt.rank, attempt.repairs + 1))
        : Optional.empty();
  }
}
