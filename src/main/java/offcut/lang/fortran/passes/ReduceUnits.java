package offcut.lang.fortran.passes;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;

/** Does without modules and the nesting of procedures. */
final class ReduceUnits {
  private ReduceUnits() {}

  private static List<Construct> specificationOf(Construct unit) {
    return unit.body().stream().takeWhile(it -> !it.head().keyword().equals("contains")).toList();
  }

  private static List<Construct> proceduresOf(Construct unit) {
    return unit.body().stream().filter(Construct::isUnit).toList();
  }

  private static List<Statement> usesOf(Construct module, FortranFile file) {
    return file.mentioning(module.name()).stream()
        .filter(
            it ->
                it.body().child("moduleName").map(it::spelling).equals(Optional.of(module.name())))
        .toList();
  }

  /** Moves a module into the first unit that uses it. Any other then uses that one. */
  static Stream<Edit> inlineModule(FortranFile file) {
    List<Edit> edits = new ArrayList<>();
    for (Construct module : file.top().stream().filter(Construct::isModule).toList()) {
      List<Statement> uses = usesOf(module, file);
      Optional<Construct> user =
          file.top().stream()
              .filter(unit -> unit.isUnit() && unit.statements().anyMatch(uses::contains))
              .findFirst();
      if (user.isEmpty()) {
        continue;
      }
      Change change = moveSpecification(module, user.get(), file).delete(module);
      for (Statement use : uses) {
        if (user.get().statements().anyMatch(use::equals)) {
          change.delete(use);
        } else {
          change.replace(
              use, use.body().child("moduleName").orElseThrow(), List.of(user.get().name()));
        }
      }
      Statement last =
          Streams.findLast(user.get().body().stream().flatMap(Construct::statements))
              .orElse(user.get().head());
      if (!proceduresOf(module).isEmpty()
          && specificationOf(user.get()).size() == user.get().body().size()) {
        change.append(last, List.of("contains"));
      }
      proceduresOf(module).stream()
          .flatMap(Construct::statements)
          .forEach(statement -> change.append(last, statement.tokens()));
      edits.add(change.edit());
    }
    return edits.stream();
  }

  /**
   * Makes the only procedure of a module an external one, with the module's declarations as its
   * own.
   */
  static Stream<Edit> hoistProcedure(FortranFile file) {
    return file.top().stream()
        .filter(unit -> unit.isModule() && proceduresOf(unit).size() == 1)
        .map(
            module -> {
              Construct procedure = proceduresOf(module).get(0);
              Change change = moveSpecification(module, procedure, file);
              Set<Statement> kept = procedure.statements().collect(toImmutableSet());
              Stream.concat(
                      module.statements().filter(statement -> !kept.contains(statement)),
                      usesOf(module, file).stream())
                  .forEach(change::delete);
              return change.edit();
            });
  }

  /**
   * Copies a module's declarations, in the order that Fortran asks for: {@code use}, {@code
   * implicit}, the rest.
   */
  private static Change moveSpecification(Construct module, Construct unit, FortranFile file) {
    List<Statement> own = unit.body().stream().map(Construct::head).toList();
    Statement afterImplicit =
        Streams.findLast(own.stream().filter(it -> it.is("use", "implicitNone")))
            .orElse(unit.head());
    boolean hasImplicit = own.stream().anyMatch(it -> it.is("implicitNone"));
    Change change = new Change(file);
    for (Statement statement :
        specificationOf(module).stream().flatMap(Construct::statements).toList()) {
      if (!statement.keyword().matches("public|private")
          && !(hasImplicit && statement.is("implicitNone"))) {
        String plain =
            String.join("\0", statement.tokens())
                .replaceAll("(?i)\0,\0(public|private|protected)(?=\0(,|::))", "");
        change.append(
            statement.is("use") ? unit.head() : afterImplicit,
            Splitter.on('\0').splitToList(plain));
      }
    }
    return change;
  }

  /**
   * Drops a {@code program} statement, or makes a subroutine without arguments the main program.
   */
  static Stream<Edit> dropHeader(FortranFile file) {
    return file.top().stream()
        .filter(
            unit ->
                unit.isUnit()
                    && !unit.isModule()
                    && Name.dummiesOf(unit).isEmpty()
                    && unit.end().isPresent())
        .map(
            unit -> {
              Statement end = unit.end().orElseThrow();
              return new Change(file)
                  .delete(unit.head())
                  .replace(end, end.body(), List.of("end"))
                  .edit();
            });
  }
}
