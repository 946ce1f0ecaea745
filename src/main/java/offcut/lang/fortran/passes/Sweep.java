package offcut.lang.fortran.passes;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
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
import offcut.lang.fortran.syntax.Statement;
import offcut.search.Cancellation;

/**
 * Adds to a change the removal of each symbol whose last use it has removed, and so on. It counts
 * references, so it costs as much as the text that goes, and not as much as the file.
 */
public final class Sweep {
  /** A pass's sweep ends after this many mentions, beside those that its own change has removed. */
  private static final int MOST_FURTHER_MENTIONS = 300;

  private final FortranFile file;
  private final Symbols symbols;
  private final Change change;
  private final Removal removal;
  private final Predicate<Symbol> mayGo;
  private final boolean mayChangeCalls;
  private final Multiset<Symbol> lostUses = HashMultiset.create();
  private final Set<Mention> lost = Sets.newIdentityHashSet();
  private final Set<Symbol> removed = new HashSet<>();
  private final Deque<Symbol> unused = new ArrayDeque<>();
  private int countedCuts;

  private Sweep(
      FortranProgram program, Change change, Predicate<Symbol> mayGo, boolean mayChangeCalls) {
    file = program.file();
    symbols = program.symbols();
    this.change = change;
    this.mayGo = mayGo;
    this.mayChangeCalls = mayChangeCalls;
    removal = new Removal(program, change);
  }

  /** A pass's change with what it leaves unused. Nothing if it leaves nothing unused. */
  static Optional<Change> after(FortranProgram program, Change change) {
    Sweep sweep = new Sweep(program, change, any -> true, true);
    sweep.countCuts(Integer.MAX_VALUE);
    sweep.run(2 * sweep.lost.size() + MOST_FURTHER_MENTIONS);
    return Optional.of(change).filter(any -> !sweep.removed.isEmpty());
  }

  /**
   * Removes all that may go and that nothing uses after a change. A procedure that is still called
   * keeps its dummy arguments, so each statement that stays is as it was.
   */
  public static void all(FortranProgram program, Change change, Predicate<Symbol> mayGo) {
    Sweep sweep = new Sweep(program, change, mayGo, false);
    program.symbols().all().filter(sweep::isUnused).forEach(sweep.unused::add);
    sweep.countCuts(Integer.MAX_VALUE);
    sweep.run(Integer.MAX_VALUE);
  }

  private void run(int mostMentions) {
    while (!unused.isEmpty() && lost.size() <= mostMentions) {
      Cancellation.check();
      Symbol symbol = unused.remove();
      boolean isGone = symbol.listings().stream().allMatch(it -> change.deletes(it.statement()));
      if (isGone || removed.contains(symbol)) {
        continue;
      }
      if (mayGo.test(symbol) && symbol.asDummy().map(this::mayDrop).orElse(true)) {
        removed.add(symbol);
        removal.removeListings(symbol);
        countCuts(mostMentions);
      } else {
        // A procedure that stays with no caller no longer needs its dummy arguments.
        symbol
            .headers()
            .forEach(header -> dummiesOf(header).filter(this::isUnused).forEach(unused::add));
      }
    }
  }

  private Stream<Symbol> dummiesOf(Statement header) {
    return header.items().stream()
        .flatMap(it -> symbols.listedAt(header, it.phrase().first()).stream());
  }

  private boolean mayDrop(Mention dummy) {
    boolean isOfInterface =
        file.parentOf(file.constructOf(dummy.statement()))
            .filter(Construct::isInterface)
            .isPresent();
    return !isOfInterface
        && symbols
            .definedBy(dummy.statement())
            .map(
                it ->
                    isUnused(it)
                        || (mayChangeCalls && it.uses().stream().allMatch(Arguments::isCall)))
            .orElse(false);
  }

  private boolean isUnused(Symbol symbol) {
    return lostUses.count(symbol) == symbol.outsideUses();
  }

  private void countCuts(int mostMentions) {
    for (; countedCuts < change.cuts().size(); countedCuts++) {
      Change.Cut cut = change.cuts().get(countedCuts);
      for (Statement statement : cut.statements()) {
        if (lost.size() > mostMentions) {
          return;
        }
        for (Mention mention : symbols.in(statement, cut.first(), cut.end())) {
          if (lost.add(mention) && mention.role() == Mention.Role.USE) {
            lostUses.add(mention.symbol());
            if (isUnused(mention.symbol())) {
              unused.add(mention.symbol());
            }
          }
        }
      }
    }
  }
}
