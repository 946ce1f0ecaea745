package offcut.lang.fortran.passes;

import java.util.Optional;
import java.util.stream.Stream;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.names.Symbol;
import offcut.lang.fortran.syntax.Item;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** An entity of a declaration: a variable, a constant or a component, with its shape and value. */
record Variable(Symbol symbol, Statement declaration, Item item) {
  static Stream<Variable> allOf(FortranProgram program) {
    return program.symbols().all().flatMap(Variable::of);
  }

  static Stream<Variable> of(Symbol symbol) {
    return symbol.listings().stream()
        .filter(
            it -> it.statement().is("declaration") || it.statement().keyword().equals("parameter"))
        .flatMap(it -> it.item().stream().map(item -> new Variable(symbol, it.statement(), item)));
  }

  Optional<Phrase> attribute(String name) {
    return declaration.attributes().stream()
        .filter(it -> declaration.word(it.first()).equals(name))
        .findFirst();
  }

  /** The list of its bounds, which is its own or that of a {@code dimension} attribute. */
  Optional<Phrase> shape() {
    return item.phrase()
        .child("arguments")
        .or(() -> attribute("dimension").flatMap(it -> it.child("arguments")));
  }

  /** Whether a change of its shape leaves its neighbours as they are. */
  boolean ownsShape() {
    return item.phrase().child("arguments").isPresent() || item.count() == 1;
  }
}
