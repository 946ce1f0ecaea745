package offcut.lang.fortran.isolate;

import com.google.common.primitives.Ints;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.names.Mention;
import offcut.lang.fortran.passes.Change;
import offcut.lang.fortran.passes.DeleteStatements;
import offcut.lang.fortran.passes.Sweep;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;

/**
 * Cuts a program down to some of its code and the declarations that this needs. A procedure that is
 * called and has none of that code becomes a stand-in: its header and its dummy arguments stay, so
 * generic names, keywords and bindings still resolve.
 */
record Slicer(FortranProgram program) {
  /**
   * The executable constructs of each unit that has any, and of a main program with no header.
   * Lines of the preprocessor are not among them, since they may pair across constructs.
   */
  List<List<Construct>> code() {
    FortranFile file = program.file();
    List<Construct> main = DeleteStatements.mainWithoutHeader(file);
    Stream<List<Construct>> ofMain =
        Stream.of(
            main.stream()
                .takeWhile(it -> !it.head().isContains() && !it.head().is("ending"))
                .filter(it -> !it.isSpecification())
                .toList());
    return Stream.concat(
            file.constructs().filter(Construct::isUnit).map(Construct::executablePart), ofMain)
        .map(part -> part.stream().filter(it -> !it.head().word(0).startsWith("#")).toList())
        .filter(part -> !part.isEmpty())
        .toList();
  }

  /** Keeps these constructs, and the main program if the test links. */
  Source keeping(List<Construct> wanted, boolean needsMain) {
    FortranFile file = program.file();
    Set<Construct> kept = withCallsOfInternals(wanted);
    Set<Construct> units = new HashSet<>();
    Change change = new Change(file);
    for (Construct construct : kept) {
      for (Optional<Construct> unit = file.unitAround(construct);
          unit.filter(units::add).isPresent();
          unit = file.unitAround(unit.get())) {
        // A compiler makes no code for a private procedure that nothing calls.
        unit.get().ownPart().stream()
            .filter(
                it -> it.head().is("attributeStatement") && it.head().keyword().equals("private"))
            .forEach(change::delete);
      }
    }
    List<Construct> main = DeleteStatements.mainWithoutHeader(file);
    if (!needsMain && main.stream().noneMatch(it -> kept.contains(it) || units.contains(it))) {
      main.forEach(change::delete);
      file.top().stream()
          .filter(it -> it.isUnit() && it.head().keyword().equals("program") && !units.contains(it))
          .forEach(change::delete);
    }
    return cut(
        change,
        kept::contains,
        listing ->
            listing.item().isEmpty() && units.contains(file.constructOf(listing.statement())));
  }

  /** A compiler makes no code for an internal procedure either, unless its host calls it. */
  private Set<Construct> withCallsOfInternals(List<Construct> wanted) {
    FortranFile file = program.file();
    Set<Construct> kept = new LinkedHashSet<>(wanted);
    Set<Construct> seen = new HashSet<>();
    for (Deque<Construct> waiting = new ArrayDeque<>(wanted); !waiting.isEmpty(); ) {
      file.unitAround(waiting.remove())
          .filter(seen::add)
          .filter(unit -> file.unitAround(unit).filter(host -> !host.isModule()).isPresent())
          .flatMap(unit -> program.symbols().definedBy(unit.head()))
          .flatMap(
              symbol ->
                  symbol.uses().stream().filter(it -> it.role() == Mention.Role.USE).findFirst())
          .map(call -> outermostIn(file, file.constructOf(call.statement())))
          .filter(kept::add)
          .ifPresent(waiting::add);
    }
    return kept;
  }

  /** The construct around this one that stands directly in its unit. */
  static Construct outermostIn(FortranFile file, Construct construct) {
    return file.parentOf(construct)
        .filter(it -> !it.isUnit())
        .map(it -> outermostIn(file, it))
        .orElse(construct);
  }

  /**
   * Adds to a change the deletion of the code that is not kept, and then of all that is unused. A
   * type keeps all its data, since a region maps all of it.
   *
   * @param holds whether a listing keeps its symbol
   */
  Source cut(Change change, Predicate<Construct> isKept, Predicate<Mention> holds) {
    FortranFile file = program.file();
    List<List<Construct>> code = code();
    code.stream().flatMap(List::stream).filter(isKept.negate()).forEach(change::delete);
    Sweep.all(
        program, change, symbol -> symbol.listings().stream().noneMatch(holds.or(this::isOfData)));
    for (List<Construct> part : code) {
      Optional<Construct> unit = file.unitAround(part.get(0));
      if (part.stream().anyMatch(isKept)) {
        restoreLabels(part, isKept, change);
      } else if (unit.isPresent() && !change.deletes(unit.get().head())) {
        // A compiler warns of a function that does not set its result.
        resultOf(unit.get())
            .ifPresent(it -> change.append(part.get(0).head(), List.of(it, "=", it)));
      }
    }
    return file.source().apply(change.edit());
  }

  private boolean isOfData(Mention listing) {
    Statement line = listing.statement();
    return line.is("declaration")
        && !line.keyword().equals("procedure")
        && program
            .file()
            .parentOf(program.file().constructOf(line))
            .filter(it -> it.head().is("typeStart"))
            .isPresent();
  }

  private static Optional<String> resultOf(Construct unit) {
    Statement head = unit.head();
    return head.declared()
        .findFirst()
        .filter(name -> head.word(name.first() - 1).equals("function"))
        .map(
            name ->
                head.body().children("suffix").stream()
                    .filter(it -> head.word(it.first()).equals("result"))
                    .map(it -> head.word(it.first() + 2))
                    .findFirst()
                    .orElse(unit.name()));
  }

  /** Code that stays may name the label of a format, or jump to that of code that has gone. */
  private static void restoreLabels(
      List<Construct> part, Predicate<Construct> isKept, Change change) {
    Set<String> tokens = new HashSet<>();
    part.stream()
        .filter(isKept)
        .flatMap(Construct::statements)
        .forEach(it -> tokens.addAll(it.tokens()));
    for (Statement statement :
        part.stream().filter(isKept.negate()).flatMap(Construct::statements).toList()) {
      String label = statement.word(0);
      if (tokens.contains(label) && Ints.tryParse(label) != null) {
        boolean isFormat = statement.word(1).startsWith("format");
        change.append(statement, isFormat ? statement.tokens() : List.of(label, "continue"));
      }
    }
  }
}
