package offcut.experiment.advice;

import static java.util.Comparator.comparingDouble;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.core.Markdown;
import offcut.core.Source;
import offcut.core.Span;
import offcut.core.Text;
import offcut.experiment.NearbyChanges;
import offcut.lang.api.SourceChange;
import offcut.lang.directive.Clauses;
import offcut.lang.directive.ConstructName;
import offcut.lang.marker.LineMap;
import offcut.store.format.ReportJson.Nearby;

/**
 * Carries a nearby change of the result back to the user's own file. The result's line is seldom
 * the user's word for word, so the language makes all its nearby edits of the user's file, and
 * those are taken that put in the same tokens, take out some of the same, and are on the likest
 * line.
 */
final class CarriedChanges {
  private static final Pattern TOKEN = Pattern.compile("\\w+|[^\\s&\\\\]");
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final Pattern DIRECTIVE = Pattern.compile("#\\s*pragma|!\\$");
  private static final Pattern FIXED_BOUND = Pattern.compile("\\[(?![01]])\\d+]");

  private static final int MOST_FOR_A_CHANGE = 2;

  /**
   * A second edit is tried if it is at least this alike, as a share of the first one's likeness.
   */
  private static final double AS_LIKELY = 0.9;

  /** An edit's lines may lie this far from the place. */
  private static final int NEAR = 40;

  /** What a change does to the tokens of its line, in lower case. */
  private record Difference(Multiset<String> before, Multiset<String> out, Multiset<String> in) {
    static Difference of(String before, String after) {
      Multiset<String> old = tokensOf(before);
      Multiset<String> now = tokensOf(after);
      return new Difference(old, Multisets.difference(old, now), Multisets.difference(now, old));
    }

    private static Multiset<String> tokensOf(String line) {
      String code = Ascii.toLowerCase(line).replaceAll("[!c*]\\$\\w+", " ");
      return ImmutableMultiset.copyOf(
          TOKEN.matcher(code).results().map(MatchResult::group).toList());
    }

    boolean isLike(Difference other) {
      return in.equals(other.in)
          && (in.isEmpty()
              ? Multisets.intersection(out, other.out).stream().anyMatch(WORD.asMatchPredicate())
              : !Multisets.intersection(before, other.before).isEmpty());
    }

    /**
     * The share of their tokens that two have in common, in their lines and in what they take out.
     */
    double likeness(Difference other) {
      return share(before, other.before) + 2 * share(out, other.out);
    }

    private static double share(Multiset<String> one, Multiset<String> other) {
      return Multisets.intersection(one, other).size() / (Multisets.union(one, other).size() + 1.0);
    }
  }

  private record Candidate(
      Edit edit, int line, String before, String after, Difference difference) {}

  private CarriedChanges() {}

  /** The file's edits near a line that do what one of these changes does to the result. */
  static List<SourceChange> of(
      List<Nearby> changes, UsersFile file, int line, List<List<Edit>> edits) {
    String text = file.source().text();
    LineMap lines = new LineMap(text, "");
    List<Candidate> candidates = new ArrayList<>();
    for (Edit edit : Iterables.concat(edits)) {
      int start = edit.isEmpty() ? -1 : edit.splices().get(0).start();
      if (start >= 0 && Math.abs(lines.at(start).line() - line) <= NEAR) {
        int end = (text + "\n").indexOf('\n', Math.max(start, edit.splices().get(0).end() - 1));
        Span whole =
            Span.of(text.lastIndexOf('\n', start - 1) + 1, Math.min(text.length(), end + 1));
        String before = file.source().text(whole);
        String after = file.source().verbatim().apply(edit, whole).text();
        candidates.add(
            new Candidate(
                edit, lines.at(start).line(), before, after, Difference.of(before, after)));
      }
    }
    List<SourceChange> carried = new ArrayList<>();
    for (Nearby change : changes) {
      Difference wanted = Difference.of(change.before(), change.after());
      ToDoubleFunction<Candidate> likeness =
          it -> it.difference.likeness(wanted) + (it.line == line ? 0.3 : 0);
      List<Candidate> alike =
          candidates.stream()
              .filter(
                  it ->
                      it.difference.isLike(wanted)
                          && !it.difference.out.isEmpty()
                          && !dropsValue(change.before(), change.after(), wanted)
                          && !dropsValue(it.before, it.after, it.difference)
                          && !breaksProgram(it))
              .sorted(
                  comparingDouble(likeness)
                      .reversed()
                      .thenComparingInt(it -> Math.abs(it.line - line)))
              .limit(MOST_FOR_A_CHANGE)
              .toList();
      alike.stream()
          .filter(
              it -> likeness.applyAsDouble(it) >= AS_LIKELY * likeness.applyAsDouble(alike.get(0)))
          .forEach(
              it ->
                  carried.add(new SourceChange(it.edit, describe(it, file.source()), costOf(it))));
    }
    return carried;
  }

  /**
   * A program that computes a constant or an operand in place of an expression, or that lacks a
   * body, is of no use.
   */
  private static boolean dropsValue(String before, String after, Difference difference) {
    boolean isOfExpression =
        difference.in.isEmpty()
            ? difference.out.stream().anyMatch(token -> token.matches("[-+*/%(=\\[]"))
                && !before.contains("__attribute__")
            : difference.in.stream().allMatch(token -> token.matches("\\d+|\\.|true"))
                && !fixesBound(before, after);
    return (isOfExpression || difference.out.contains("{")) && !DIRECTIVE.matcher(before).find();
  }

  /**
   * Of no use either are a kernel that is none, data in another memory, a type that loses most
   * values, a clause that asks for no threads, the loss of a directive that maps or orders, a
   * reduction that is lost or has lost its threads, and a loop that each team or thread runs whole.
   */
  private static boolean breaksProgram(Candidate change) {
    Multiset<String> out = change.difference.out;
    Multiset<String> in = change.difference.in;
    if (!DIRECTIVE.matcher(change.before).find()) {
      return NearbyChanges.losesSpace(change.before, change.after)
          || in.contains("char")
          || out.contains("type")
          || out.contains("class")
          || (in.contains("int") && (out.contains("double") || out.contains("float")));
    }
    ConstructName lost = new ConstructName(List.copyOf(out));
    Multiset<String> left = Multisets.difference(change.difference.before, out);
    return in.contains("0")
        || (change.after.isBlank() && !lost.isConcurrent() && !lost.offloads(true))
        || (!change.after.isBlank() && !out.stream().allMatch(Clauses::mayGo))
        || (!change.after.isBlank() && (lost.isOfLoop() || lost.hasAny("sections")))
        || (left.contains("distribute") && lost.hasAny("teams"))
        || (left.contains("reduction") && lost.hasAny("teams", "parallel"));
  }

  private static boolean fixesBound(String before, String after) {
    return FIXED_BOUND.matcher(after).find() && !FIXED_BOUND.matcher(before).find();
  }

  private static SourceChange.Cost costOf(Candidate change) {
    return DIRECTIVE.matcher(change.before).find()
            && new ConstructName(List.copyOf(change.difference.out))
                .offloads(change.before.matches("(?is).*\\bacc\\b.*"))
        ? SourceChange.Cost.DEVICE
        : SourceChange.Cost.MEANING;
  }

  private static String describe(Candidate change, Source source) {
    UnaryOperator<String> shown =
        code ->
            Markdown.cell(
                Text.decode(code)
                    .strip()
                    .replaceAll("(&|\\\\)\\s*\\n\\s*(!\\$\\w+)?&?", " ")
                    .replaceAll("\\s+", " "));
    if (change.after.isBlank()) {
      return "Remove " + shown.apply(change.before);
    }
    if (fixesBound(change.before, change.after)) {
      return "With a size that is large enough for your data, write " + shown.apply(change.after);
    }
    return change.edit.onlyDeletes() && change.edit.splices().size() == 1
        ? "Remove "
            + shown.apply(source.text(change.edit.splices().get(0)))
            + " from "
            + shown.apply(change.before)
        : "Write " + shown.apply(change.after);
  }
}
