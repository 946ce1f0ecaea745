package offcut.lang.fortran.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An item of a list of names: an entity of a declaration, a dummy argument, an associate name, or
 * an item of a {@code use} statement, of an attribute's statement or of a clause.
 *
 * @param holder what cannot stay once its list is empty: a clause, or the statement's body
 * @param index its place in its list
 * @param count the length of its list
 */
public record Item(Phrase phrase, Optional<Phrase> holder, int index, int count) {
  static List<Item> allOf(Statement statement) {
    Phrase body = statement.body();
    List<Item> items = new ArrayList<>();
    List<Phrase> arguments = body.child("arguments").map(Phrase::children).orElse(List.of());
    if (statement.is("unitStart")) {
      add(statement.keyword().equals("submodule") ? List.of() : arguments, Optional.empty(), items);
    } else if (statement.is("directive")
        || (statement.is("blockStart") && statement.keyword().equals("associate"))) {
      add(arguments, Optional.of(body), items);
    }
    // Without its renames, a use statement that has no only list still gives all the other names.
    boolean needsItems = !statement.is("use") || statement.hasOnlyList();
    add(
        body.children().stream().filter(it -> it.is("entity", "item")).toList(),
        Optional.of(body).filter(any -> needsItems),
        items);
    for (Phrase clause : body.children("clause")) {
      add(ClauseList.of(statement, clause).items(), Optional.of(clause), items);
    }
    return items;
  }

  private static void add(List<Phrase> list, Optional<Phrase> holder, List<Item> items) {
    for (int i = 0; i < list.size(); i++) {
      items.add(new Item(list.get(i), holder, i, list.size()));
    }
  }
}
