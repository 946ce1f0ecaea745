package offcut.experiment;

import static java.util.Comparator.comparingInt;

import com.google.common.base.CharMatcher;
import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Markdown;
import offcut.core.Source;
import offcut.core.Span;
import offcut.lang.api.Language;
import offcut.oracle.InterestingnessTest;
import offcut.store.format.ReportJson.Nearby;
import offcut.toolchain.command.Command;

/** Finds changes of one line that leave valid code and make the failure go away. */
public final class NearbyChanges implements Experiment {
  private static final String FIELD = "nearby";
  private static final int WANTED = 5;
  private static final int MOST_OF_A_KIND = 8;
  private static final int MOST_TOKENS = 20_000;
  private static final Duration BUDGET = Duration.ofSeconds(8);

  private static final Pattern OF_SELF_CHECK =
      Pattern.compile(", expected |\\b(return|stop|got|expected)\\b");

  /** What starts the self-check that is put after a program which prints in several places. */
  private static final String LONG_SELF_CHECK = "// The rest only compares the output";

  /**
   * A constant condition, a division by zero, and arithmetic on constants alone teach a reader
   * nothing.
   */
  private static final Pattern IDLE =
      Pattern.compile(
          "\\b(if|while)\\s*\\([!(\\s]*(\\d+|\\.true\\.)[)\\s]*\\)|;\\s*\\d+\\s*;|[/%]=?\\s*0\\b|(?<![\\w.])\\d+\\s*([-+*/%<>]|[=!<>]=)\\s*\\d+\\b|^\\s*\\w+;|\\w \\w+\\[0]");

  /** The words that say where a function runs, or where a variable lies. */
  private static final Pattern SPACE =
      Pattern.compile(
          "(__|attributes?_*\\s*\\(+\\s*)(global|device|shared|constant|kernel|local)(__)?\\b|\\bextern\\b");

  private static final Pattern CALL = Pattern.compile("\\w\\(");
  private static final Pattern CONSTANT = Pattern.compile("\\b[01]\\b");

  record Candidate(Nearby change, Source source) {}

  @Override
  public Map<String, ?> emptyJson() {
    return Map.of(FIELD, List.of());
  }

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    VariantRunner variants = investigation.variants();
    Source source = reduced.source();
    Language language = reduced.language();
    if (reduced.files().size() > 1
        || reduced.test().comparesBuilds()
        || language.size(source.text()).tokens() > MOST_TOKENS
        || !investigation.budget().allows("nearby changes")) {
      return Result.NOTHING;
    }
    Predicate<Source> isValid = language.validityCheck(source, reduced.constraints());
    List<List<Candidate>> kinds = new ArrayList<>();
    for (List<Edit> edits : language.nearbyEdits(source, reduced.constraints())) {
      Stream<Candidate> all = edits.stream().flatMap(edit -> ofOneLine(source, edit).stream());
      kinds.add(all.filter(one -> isValid.test(one.source)).limit(MOST_OF_A_KIND).toList());
    }
    InterestingnessTest test = strictTest(reduced, variants);
    Stopwatch clock = Stopwatch.createStarted();
    List<List<Nearby>> passing =
        investigation.executor().map(kinds, kind -> firstTwoThatPass(kind, test, variants, clock));
    // The first success of every kind is preferred to any second one.
    Set<Nearby> ranked = new LinkedHashSet<>();
    passing.forEach(found -> found.stream().limit(1).forEach(ranked::add));
    passing.forEach(ranked::addAll);
    List<Nearby> changes =
        ranked.stream().limit(WANTED).sorted(comparingInt(Nearby::line)).toList();
    Stream<String> rows = changes.stream().map(NearbyChanges::row);
    String table = Markdown.table(List.of("line", "from", "to"), rows);
    // A change may alter the right value too, and the self-check then expects a stale one.
    String effect =
        test.failure().kind().comparesOutput() ? "both builds print the same" : "it pass";
    List<String> section = List.of("## Each of these changes makes " + effect, table);
    return changes.isEmpty() ? Result.NOTHING : new Result(section, Map.of(FIELD, changes));
  }

  private static List<Nearby> firstTwoThatPass(
      List<Candidate> candidates, InterestingnessTest test, VariantRunner variants, Stopwatch clock)
      throws InterruptedException {
    List<Nearby> found = new ArrayList<>();
    for (Candidate candidate : candidates) {
      if (found.size() < 2
          && clock.elapsed().compareTo(BUDGET) < 0
          && found.stream().noneMatch(change -> change.line() == candidate.change.line())
          && variants.run(test, candidate.source).passes()) {
        found.add(candidate.change);
      }
    }
    return found;
  }

  /** The test under flags that reject invalid code, if the result itself is valid. */
  private static InterestingnessTest strictTest(ReducedCase reduced, VariantRunner variants)
      throws InterruptedException {
    Command command = reduced.command();
    List<String> flags =
        variants.compiler(command, reduced.test()).family().fastTests().strictFlags(command);
    InterestingnessTest strict = reduced.test().compiling(command.plus(flags));
    return variants.run(strict, reduced.source()).fails() ? strict : reduced.test();
  }

  private static String row(Nearby change) {
    String after = change.after().isBlank() ? "nothing" : Markdown.cell(change.after().strip());
    return Markdown.row("" + change.line(), Markdown.cell(change.before().strip()), after);
  }

  /** Nothing for an edit of several lines, or for one that a reader learns nothing from. */
  static Optional<Candidate> ofOneLine(Source source, Edit edit) {
    if (edit.isEmpty()) {
      return Optional.empty();
    }
    String text = source.text();
    int start = text.lastIndexOf('\n', edit.splices().get(0).start() - 1) + 1;
    int end = (text + "\n").indexOf('\n', start);
    Span line = Span.of(start, Math.min(end + 1, text.length()));
    String before = text.substring(start, end);
    String edited = source.apply(edit, line).text();
    String after = CharMatcher.whitespace().trimTrailingFrom(edited).replace(" ;", ";");
    if (!edit.splices().stream().allMatch(line::contains)
        || after.contains("\n")
        || after.equals(before)
        || (text.contains(", expected ") && OF_SELF_CHECK.matcher(before).find())
        || text.substring(0, start).contains(LONG_SELF_CHECK)
        || IDLE.matcher(after).results().anyMatch(idle -> !before.contains(idle.group()))
        || losesSpace(before, after)
        || losesCall(before, after)
        || !CharMatcher.ascii().matchesAllOf(before + after)) {
      return Optional.empty();
    }
    int number = 1 + CharMatcher.is('\n').countIn(text.substring(0, start));
    Source changed = Source.of(text.substring(0, start) + after + text.substring(end));
    return Optional.of(new Candidate(new Nearby(number, before, after), changed));
  }

  /** Whether a change takes code or data off the device, where it then cannot fail. */
  public static boolean losesSpace(String before, String after) {
    return SPACE.matcher(after).results().count() < SPACE.matcher(before).results().count();
  }

  /**
   * A minimal case fails in the call that it has kept, so a constant in its place tells nothing.
   */
  private static boolean losesCall(String before, String after) {
    return CALL.matcher(after).results().count() < CALL.matcher(before).results().count()
        && (gainsConstant(before, after)
            || gainsConstant(withoutArguments(before), withoutArguments(after)));
  }

  private static boolean gainsConstant(String before, String after) {
    return CONSTANT.matcher(after).results().count() > CONSTANT.matcher(before).results().count();
  }

  private static String withoutArguments(String line) {
    return line.replaceAll("(?<=\\w)\\([^()]*\\)", "");
  }
}
