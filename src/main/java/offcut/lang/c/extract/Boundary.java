package offcut.lang.c.extract;

import java.util.Optional;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.CType;

/** The border between the code that a small program keeps and the rest of its original. */
interface Boundary {
  /** Whether the small program has this declaration. */
  boolean keeps(Symbol symbol);

  /** Whether it has this declaration or statement, of those in a file, class or block. */
  default boolean keeps(Node item) {
    return true;
  }

  default boolean keeps(Entity entity) {
    return entity.symbols().stream().anyMatch(this::keeps);
  }

  /** Whether an expression that has a lambda's type is that lambda, and no stand-in for it. */
  boolean keepsClosure(Node expression);

  /** What stands for a variable of the rest, or for {@code this}. Nothing for an opaque value. */
  Optional<String> variable(Node use, String name, CType type);

  /** Declares a pointer to a function and returns its name, where there is a place for one. */
  Optional<String> functionPointer(String result, String parameters);

  /** Whether to keep what only a front end sees: access specifiers and {@code if constexpr}. */
  default boolean keepsFrontEndForms() {
    return false;
  }

  /** How a library's call from host code runs the lambda or functor that it is given. */
  default Harness dispatch() {
    return Harness.HOST;
  }

  /** Whether a function has become one that returns nothing, such as a kernel. */
  boolean storesResultOf(Node function);
}
