package offcut.lang.fortran.passes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeRangeSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.core.Splice;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Item;
import offcut.lang.fortran.syntax.Layout;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;
import offcut.search.Cancellation;

/**
 * Builds an edit from changes of statements and their tokens, so a pass need not know the source
 * form. In the flat form it touches only those tokens, and costs no more in a long statement than
 * in a short one. In any other, each statement that changes is laid out anew.
 */
public final class Change {
  /** Some tokens of a statement, or all those of several, that have gone. */
  record Cut(List<Statement> statements, int first, int end) {}

  /** What has become of the tokens of one statement. */
  private static final class Rewrite {
    final RangeSet<Integer> removed = TreeRangeSet.create();

    /** By the first of the tokens that they replace. */
    final NavigableMap<Integer, List<String>> inserted = new TreeMap<>();

    /** The first tokens of the items that have gone, by the first token of what holds them. */
    final SetMultimap<Integer, Integer> goneItems = HashMultimap.create();

    boolean isJoined;
    boolean dropsComments;
  }

  private static final int CLAUSES = -1;
  private static final Pattern COMMENT =
      Pattern.compile("(?dm)^(?:[^'\"!\\n]++|!\\$|'[^'\\n]*+'|\"[^\"\\n]*+\")*+(!.*)");

  private final FortranFile file;

  /** The indexes of statements. */
  private final RangeSet<Integer> deleted = TreeRangeSet.create();

  private final Map<Statement, Rewrite> rewritten = new HashMap<>();
  private final ListMultimap<Statement, List<String>> appended = LinkedListMultimap.create();
  private final List<Cut> cuts = new ArrayList<>();

  public Change(FortranFile file) {
    Cancellation.check();
    this.file = file;
  }

  public Change delete(Statement statement) {
    return delete(statement, statement);
  }

  public Change delete(Construct construct) {
    return delete(construct.head(), construct.last());
  }

  /** Deletes two statements and all between them. */
  Change delete(Statement first, Statement last) {
    Range<Integer> range = Range.closedOpen(first.index(), last.index() + 1);
    if (!deleted.encloses(range)) {
      deleted.add(range);
      cuts.add(
          new Cut(
              file.statements().subList(first.index(), last.index() + 1),
              0,
              Integer.MAX_VALUE / 2));
    }
    return this;
  }

  public boolean deletes(Statement statement) {
    return deleted.contains(statement.index());
  }

  /** All that has gone so far, in its order. The list grows with the change. */
  List<Cut> cuts() {
    return Collections.unmodifiableList(cuts);
  }

  public Change replace(Statement statement, int first, int end, List<String> tokens) {
    if (first < end) {
      Rewrite rewrite = rewriteOf(statement);
      rewrite.removed.add(Range.closedOpen(first, end));
      rewrite.inserted.subMap(first, end).clear();
      if (!tokens.isEmpty()) {
        rewrite.inserted.put(first, tokens);
      }
      cuts.add(new Cut(List.of(statement), first, end));
    }
    return this;
  }

  Change replace(Statement statement, Phrase phrase, List<String> tokens) {
    return replace(statement, phrase.first(), phrase.end(), tokens);
  }

  Change remove(Statement statement, int first, int end) {
    return replace(statement, first, end, List.of());
  }

  Change remove(Statement statement, Phrase phrase) {
    return replace(statement, phrase, List.of());
  }

  /** Leaves only the inner phrase of the outer one. */
  Change hoist(Statement statement, Phrase inner, Phrase outer) {
    return remove(statement, outer.first(), inner.first())
        .remove(statement, inner.end(), outer.end());
  }

  /** Removes a phrase with the comma after it, or else with the one before it. */
  public Change removeItem(Statement statement, Phrase item) {
    Rewrite rewrite = rewriteOf(statement);
    if (rewrite.removed.encloses(Range.closedOpen(item.first(), item.end()))) {
      return remove(statement, item);
    }
    remove(statement, item);
    Range<Integer> gap = requireNonNull(rewrite.removed.rangeContaining(item.first()));
    int after = gap.upperEndpoint();
    int before = gap.lowerEndpoint() - 1;
    if (statement.word(after).equals(",") && rewrite.inserted.subMap(item.end(), after).isEmpty()) {
      return remove(statement, after, after + 1);
    }
    return statement.word(before).equals(",")
            && rewrite.inserted.subMap(before, item.first()).isEmpty()
        ? remove(statement, before, before + 1)
        : this;
  }

  /** The same, and with the last item goes its clause or its statement. */
  Change removeItem(Statement statement, Item item) {
    removeItem(statement, item.phrase());
    Phrase holder = item.holder().orElse(null);
    if (holder == null || !isLast(statement, holder.first(), item.phrase(), item.count())) {
      return this;
    }
    Construct construct = file.constructOf(statement);
    if (holder.is("clause")) {
      removeItem(statement, holder);
      boolean needsClause = statement.is("directive") && construct.all().size() == 1;
      if (!needsClause
          || !isLast(statement, CLAUSES, holder, statement.body().children("clause").size())) {
        return this;
      }
    }
    construct.end().ifPresent(this::delete);
    return delete(statement);
  }

  private boolean isLast(Statement statement, int list, Phrase item, int count) {
    Set<Integer> gone = rewriteOf(statement).goneItems.get(list);
    return gone.add(item.first()) && gone.size() == count;
  }

  /** Puts a continued statement on one line, if it fits. */
  Change join(Statement statement) {
    rewriteOf(statement).isJoined = true;
    return this;
  }

  /** Lays a statement out anew, without its comments. */
  Change layOut(Statement statement) {
    rewriteOf(statement).dropsComments = true;
    return this;
  }

  /** Puts a new statement after one, also if that is deleted. */
  public Change append(Statement statement, List<String> tokens) {
    appended.put(statement, tokens);
    return this;
  }

  private Rewrite rewriteOf(Statement statement) {
    return rewritten.computeIfAbsent(statement, any -> new Rewrite());
  }

  public Edit edit() {
    List<Splice> splices = new ArrayList<>();
    RangeSet<Integer> gone = TreeRangeSet.create(deleted);
    for (Statement statement : Sets.union(rewritten.keySet(), appended.keySet())) {
      if (deletes(statement) && !appended.containsKey(statement)) {
        continue;
      }
      gone.remove(Range.closedOpen(statement.index(), statement.index() + 1));
      Rewrite rewrite = rewritten.getOrDefault(statement, new Rewrite());
      StringBuilder added = new StringBuilder();
      appended.get(statement).forEach(it -> added.append(file.render(it, file.depthOf(statement))));
      if (file.form() == SourceForm.FLAT && !deletes(statement)) {
        addTokenSplices(statement, rewrite, splices);
        if (!added.isEmpty()) {
          splices.add(new Splice(statement.end(), statement.end(), added.toString()));
        }
      } else {
        String own = deletes(statement) ? "" : linesOf(statement, rewrite);
        splices.add(
            new Splice(
                statement.codeStart(), statement.end(), lineBreakBefore(statement) + own + added));
      }
    }
    for (Range<Integer> range : gone.asRanges()) {
      Statement first = file.statements().get(range.lowerEndpoint());
      Statement last = file.statements().get(range.upperEndpoint() - 1);
      splices.add(new Splice(first.codeStart(), last.end(), lineBreakBefore(first)));
    }
    return new Edit(splices);
  }

  private static void addTokenSplices(Statement statement, Rewrite rewrite, List<Splice> splices) {
    for (Range<Integer> range : rewrite.removed.asRanges()) {
      StringBuilder text = new StringBuilder();
      rewrite.inserted.subMap(range.lowerEndpoint(), range.upperEndpoint()).values().stream()
          .flatMap(List::stream)
          .forEach(token -> text.append(token).append(' '));
      // The mark of a line's break follows the token before it, and outlives that.
      text.append(range.contains(statement.lineBreak() - 1) ? "& " : "");
      splices.add(
          new Splice(
              statement.offsetOf(range.lowerEndpoint()),
              statement.offsetOf(range.upperEndpoint()),
              text.toString()));
    }
    if (rewrite.isJoined) {
      int next = statement.offsetOf(statement.lineBreak());
      splices.add(new Splice(next - "& ".length(), next, ""));
    }
  }

  private String linesOf(Statement statement, Rewrite rewrite) {
    List<String> tokens = new ArrayList<>();
    int lineBreak = 0;
    for (int i = 0; i < statement.tokens().size(); i++) {
      lineBreak = i == statement.lineBreak() && !rewrite.isJoined ? tokens.size() : lineBreak;
      tokens.addAll(
          rewrite.removed.contains(i)
              ? rewrite.inserted.getOrDefault(i, List.of())
              : statement.tokens().subList(i, i + 1));
    }
    // A continuation line that has lost all its tokens goes too.
    lineBreak = lineBreak < tokens.size() ? lineBreak : 0;
    // In the user's own text, a statement keeps its indentation and the comments on its lines.
    String old = file.source().text().substring(statement.codeStart(), statement.end());
    int blanks =
        CharMatcher.isNot(' ').indexIn(old) - (file.form().isFixed() ? SourceForm.MARGIN : 0);
    String comments =
        rewrite.dropsComments
            ? ""
            : COMMENT
                .matcher(old)
                .results()
                .map(it -> it.group(1).strip() + "\n")
                .collect(joining());
    return comments
        + new Layout(file.form())
            .of(
                tokens,
                rewrite.dropsComments ? file.depthOf(statement) : Math.max(0, blanks) / 2,
                lineBreak);
  }

  /** A statement after a semicolon ends the line of the one before it. */
  private String lineBreakBefore(Statement statement) {
    int start = statement.codeStart();
    return start > 0 && file.source().text().charAt(start - 1) != '\n' ? "\n" : "";
  }
}
