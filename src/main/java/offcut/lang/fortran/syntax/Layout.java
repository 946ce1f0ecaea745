package offcut.lang.fortran.syntax;

import static offcut.lang.fortran.syntax.SourceForm.FIXED_WIDTH;
import static offcut.lang.fortran.syntax.SourceForm.MARGIN;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import offcut.core.KeptLines;
import offcut.core.Span;
import offcut.search.Cancellation;

/** Writes statements in a source form: one to a line, indented, and with no comment. */
public record Layout(SourceForm form) {
  private static final int FREE_WIDTH = 100;
  private static final int DEEPEST_INDENT = 12;
  private static final Set<String> OPENING = Set.of("(", "[", "<<<");
  private static final Set<String> CLOSING = Set.of(")", "]", ">>>");
  private static final Set<String> BEFORE_CONDITION = Set.of("if", "case", "while", "where");

  /** A token as a reduction spells it. A string, a format and a line for another tool stay. */
  public static String inLowerCase(String token) {
    boolean isText = token.indexOf('"') >= 0 || token.indexOf('\'') >= 0 || token.indexOf(' ') >= 0;
    return isText ? token : Ascii.toLowerCase(token);
  }

  /** All of a file. The statements between {@code offcut: keep} and its end stay as they are. */
  public String of(FortranFile file, UnaryOperator<String> spelling) {
    String text = file.source().text();
    List<Span> kept = KeptLines.in(text);
    StringBuilder out = new StringBuilder();
    int copied = -1;
    for (Statement statement : file.statements()) {
      Cancellation.check();
      if (kept.stream()
          .anyMatch(it -> it.start() < statement.end() && statement.codeStart() < it.end())) {
        boolean follows = statement.start() == copied;
        out.append(text, follows ? copied : statement.codeStart(), statement.end());
        copied = statement.end();
      } else {
        out.append(
            of(
                Lists.transform(statement.tokens(), spelling::apply),
                file.depthOf(statement),
                statement.lineBreak()));
      }
    }
    return out.toString();
  }

  /**
   * The lines of one statement.
   *
   * @param lineBreak the token that starts the second line, even if all would fit in one; or 0
   */
  public String of(List<String> tokens, int depth, int lineBreak) {
    String first = tokens.isEmpty() ? "" : tokens.get(0);
    if (tokens.isEmpty()) {
      return "";
    } else if (form == SourceForm.FLAT) {
      List<String> marked = new ArrayList<>(tokens);
      marked.addAll(Math.min(lineBreak, tokens.size()), lineBreak > 0 ? List.of("&") : List.of());
      return String.join(" ", marked) + " \n";
    } else if (tokens.size() == 1 && Lexer.isVerbatim(first)) {
      return first + "\n";
    }
    boolean hasLead =
        first.startsWith("!")
            || (tokens.size() > 1 && first.length() < MARGIN && Ints.tryParse(first) != null);
    List<String> pieces = new ArrayList<>();
    int nesting = 0;
    for (int i = hasLead ? 1 : 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      nesting += OPENING.contains(token) ? 1 : CLOSING.contains(token) ? -1 : 0;
      boolean hasBlank =
          i + 1 < tokens.size()
              && hasBlank(i > 0 ? tokens.get(i - 1) : " ", token, tokens.get(i + 1), nesting);
      pieces.add(hasBlank ? token + " " : token);
    }
    int forced = Math.min(Math.max(1, lineBreak - (hasLead ? 1 : 0)), pieces.size() - 1);
    return lines(hasLead ? first : "", pieces, depth, lineBreak > 0 ? forced : 0);
  }

  private static boolean hasBlank(String before, String left, String right, int nesting) {
    if (CLOSING.contains(right)
        || OPENING.contains(left)
        || right.equals(",")
        || right.equals("%")
        || left.equals("%")) {
      return false;
    } else if (right.equals("(") || right.equals("<<<")) {
      return isValue(left)
          ? BEFORE_CONDITION.contains(Ascii.toLowerCase(left))
          : !CLOSING.contains(left) && (nesting == 0 || left.equals(","));
    } else if (((isValue(left) || CLOSING.contains(left)) && isValue(right)) || left.equals(",")) {
      return true;
    }
    boolean isSign =
        (left.equals("-") || left.equals("+")) && !isValue(before) && !CLOSING.contains(before);
    return nesting == 0 && !isSign && !right.equals(":");
  }

  /** Whether a token is a word, a literal, or an operator that is spelled like one. */
  private static boolean isValue(String token) {
    char first = token.charAt(0);
    return Lexer.isOfWord(first) || first == '.' || first == '"' || first == '\'';
  }

  /**
   * Fills lines with pieces, each of which ends with the blank, if any, that follows it.
   *
   * @param lead a label, a directive's sentinel, or nothing
   * @param forced the piece before which to break the line, if it has no earlier break; or 0
   */
  String lines(String lead, List<String> pieces, int depth, int forced) {
    String indent = "  ".repeat(Math.min(depth, DEEPEST_INDENT));
    boolean isDirective = lead.startsWith("!");
    StringBuilder out = new StringBuilder();
    String next;
    if (form.isFixed()) {
      out.append(Strings.padEnd(lead, MARGIN, ' ')).append(isDirective ? "" : indent);
      next = (isDirective ? lead : "     ") + "&";
    } else {
      out.append(indent).append(lead).append(lead.isEmpty() ? "" : " ");
      next = indent + (isDirective ? lead : "   ");
    }
    int width = form.isFixed() ? FIXED_WIDTH : FREE_WIDTH;
    int lineStart = 0;
    for (int i = 0; i < pieces.size(); i++) {
      boolean isForced = lineStart == 0 && i > 0 && i == forced;
      // A string that is longer than a line goes on in the next, right after the mark.
      for (String rest = pieces.get(i); !rest.isEmpty(); isForced = false) {
        int room = width - (out.length() - lineStart);
        if (!isForced && rest.stripTrailing().length() <= room) {
          out.append(rest);
          break;
        }
        int taken = isForced || rest.length() + next.length() < width ? 0 : Math.max(0, room);
        out.append(rest, 0, taken);
        rest = rest.substring(taken);
        // The brackets of (/ 1, 2 /) are two tokens each, with no blank between them.
        boolean isGlued =
            taken > 0 || rest.startsWith("/") || (i > 0 && pieces.get(i - 1).equals("/"));
        out.append(form.isFixed() ? "\n" : "&\n");
        lineStart = out.length();
        out.append(next).append(form.isFixed() ? "" : isGlued ? "&" : " ");
      }
    }
    return out.toString().stripTrailing() + "\n";
  }
}
