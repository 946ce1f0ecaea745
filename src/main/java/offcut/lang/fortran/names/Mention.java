package offcut.lang.fortran.names;

import java.util.Optional;
import offcut.lang.fortran.syntax.Item;
import offcut.lang.fortran.syntax.Statement;

/** A token that refers to a symbol. One that has come through a {@code use} refers to that too. */
public record Mention(Statement statement, int token, Symbol symbol, Role role) {
  /** What a token does with its symbol. */
  public enum Role {
    /**
     * Declares it, or lists it as {@code public} or {@code use} does. That goes when the symbol
     * goes, and is no reason to keep it.
     */
    LISTING,
    USE,
    /**
     * Uses a procedure or a type inside its own definition, which is no reason to keep it either.
     */
    OWN_USE
  }

  /** The item of a list that it starts. A listing that is in none is a whole construct's. */
  public Optional<Item> item() {
    return statement.itemAt(token).filter(item -> item.phrase().first() == token);
  }
}
