package offcut.lang.fortran.syntax;

import java.util.ArrayList;
import java.util.List;
import offcut.lang.directive.Clauses;

/**
 * A clause's list. The grammar has only its arguments, and in {@code map(always, to: a, b)} the
 * second of those is both a modifier and an item.
 *
 * @param colon the place of the colon after the modifiers, if there are any
 */
public record ClauseList(List<Phrase> modifiers, int colon, List<Phrase> items) {
  public static ClauseList of(Statement line, Phrase clause) {
    List<Phrase> modifiers = new ArrayList<>();
    List<Phrase> items = new ArrayList<>();
    int colon = -1;
    for (Phrase argument : clause.child("arguments").map(Phrase::children).orElse(List.of())) {
      int own =
          colon < 0 && Clauses.startsWithModifiers(line.word(clause.first()))
              ? colonIn(line, argument)
              : -1;
      if (own < 0) {
        items.add(argument);
        continue;
      }
      colon = own;
      modifiers.addAll(items);
      modifiers.add(new Phrase("modifier", argument.first(), colon, List.of()));
      items.clear();
      items.add(
          new Phrase(
              "item",
              colon + 1,
              argument.end(),
              argument.children().stream().filter(part -> part.first() > own).toList()));
    }
    return new ClauseList(modifiers, colon, items);
  }

  /** The place of an argument's own first colon, or -1. */
  public static int colonIn(Statement line, Phrase argument) {
    for (int at = argument.first(); at < argument.end(); at++) {
      if (line.word(at).equals(":") && Phrase.indexAt(argument.children(), at) < 0) {
        return at;
      }
    }
    return -1;
  }
}
