package offcut.lang.fortran.passes;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.names.Mention;
import offcut.lang.fortran.names.Symbol;
import offcut.lang.fortran.names.Symbols;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Item;
import offcut.lang.fortran.syntax.Statement;

/** Removes symbols with all that uses them, and then the symbols that those have declared. */
final class Removal {
  /** A removal that spreads further is given up, or a long chain of constants would take n². */
  private static final int MOST_SYMBOLS = 200;

  private final FortranFile file;
  private final Symbols symbols;
  private final Change change;
  private final Set<Symbol> reached = new HashSet<>();
  private final Deque<Symbol> waiting = new ArrayDeque<>();

  Removal(FortranProgram program, Change change) {
    file = program.file();
    symbols = program.symbols();
    this.change = change;
  }

  /** The names that only lists mention, such as those of {@code public} and of dummy arguments. */
  static Stream<Change> ofUnused(FortranProgram program) {
    return ofEach(program, symbol -> symbol.outsideUses() == 0);
  }

  static Stream<Change> ofUsed(FortranProgram program) {
    return ofEach(program, symbol -> symbol.outsideUses() > 0);
  }

  private static Stream<Change> ofEach(FortranProgram program, Predicate<Symbol> isWanted) {
    return program
        .symbols()
        .all()
        .filter(isWanted)
        .flatMap(
            symbol -> new Removal(program, new Change(program.file())).withUses(symbol).stream());
  }

  private Optional<Change> withUses(Symbol first) {
    reach(first);
    while (!waiting.isEmpty() && reached.size() <= MOST_SYMBOLS) {
      Symbol symbol = waiting.remove();
      removeListings(symbol);
      symbol.uses().forEach(this::removeUse);
      for (Statement header : symbol.outsideUses() > 0 ? symbol.headers() : List.<Statement>of()) {
        if (file.constructOf(header).isModule()) {
          file.constructOf(header).body().forEach(member -> reachListedIn(member.head()));
        }
      }
    }
    return Optional.of(change).filter(any -> waiting.isEmpty());
  }

  private void reach(Symbol symbol) {
    if (reached.add(symbol)) {
      waiting.add(symbol);
    }
  }

  /** A header lists the dummy arguments too, which need no removal of their own. */
  private void reachListedIn(Statement statement) {
    statement
        .declared()
        .limit(MOST_SYMBOLS + 1)
        .forEach(name -> symbols.listedAt(statement, name.first()).ifPresent(this::reach));
  }

  /** Removes a symbol's declaration and each item that lists it, and a dummy's actual arguments. */
  void removeListings(Symbol symbol) {
    removeOwnListings(symbol);
    symbol.asDummy().ifPresent(dummy -> Arguments.dropAtCalls(dummy, symbols, change));
    symbol.asDummy().stream()
        .flatMap(dummy -> Arguments.twinsOf(dummy, symbols).stream())
        .forEach(this::removeOwnListings);
  }

  private void removeOwnListings(Symbol symbol) {
    for (Mention listing : symbol.listings()) {
      Statement statement = listing.statement();
      if (change.deletes(statement)) {
        continue;
      }
      Construct own = file.constructOf(statement);
      listing
          .item()
          .ifPresentOrElse(
              item -> change.removeItem(statement, item),
              () ->
                  change.delete(
                      file.parentOf(own)
                          .filter(
                              block ->
                                  block.isInterface()
                                      && block.all().size() == own.all().size() + 2
                                      && block.name().isEmpty())
                          .orElse(own)));
    }
  }

  private void removeUse(Mention use) {
    Statement statement = use.statement();
    if (change.deletes(statement)) {
      return;
    }
    Optional<Item> item = statement.itemAt(use.token());
    Optional<Symbol> owner = item.flatMap(it -> symbols.listedAt(statement, it.phrase().first()));
    Construct own = file.constructOf(statement);
    if (owner.isPresent()) {
      reach(owner.get());
    } else if (item.isPresent() && !own.isUnit()) {
      change.removeItem(statement, item.get());
    } else if (statement.is("declaration", "unitStart", "typeStart") || own.isInterface()) {
      reachListedIn(statement);
      change.delete(own);
    } else if (statement.is("divider")) {
      change.delete(file.parentOf(own).orElse(own));
    } else {
      change.delete(DeleteStatements.withItsDirective(own, file));
    }
  }
}
