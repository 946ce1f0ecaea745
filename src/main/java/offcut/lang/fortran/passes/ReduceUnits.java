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
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** Does without modules and the nesting of procedures. */
final class ReduceUnits {
  private ReduceUnits() {}

  /** All before its {@code contains}. */
  private static List<Construct> ownPartOf(Construct unit) {
    return unit.body().stream().takeWhile(it -> !it.head().keyword().equals("contains")).toList();
  }

  private static List<Construct> specificationOf(Construct unit) {
    return ownPartOf(unit).stream()
        .takeWhile(it -> unit.isModule() || it.isSpecification())
        .toList();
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
          && ownPartOf(user.get()).size() == user.get().body().size()) {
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
   * Makes the only procedure in a module, a program or another procedure an external one, with its
   * host's declarations as its own.
   */
  static Stream<Edit> hoistProcedure(FortranFile file) {
    return file.top().stream()
        .filter(unit -> unit.isUnit() && proceduresOf(unit).size() == 1)
        .map(
            host -> {
              Construct procedure = proceduresOf(host).get(0);
              Change change = moveSpecification(host, procedure, file);
              Set<Statement> kept = procedure.statements().collect(toImmutableSet());
              Stream.concat(
                      host.statements().filter(statement -> !kept.contains(statement)),
                      usesOf(host, file).stream())
                  .forEach(change::delete);
              return change.edit();
            });
  }

  /**
   * An internal procedure without arguments becomes its host's own code. The host's other
   * procedures stay.
   */
  static Stream<Edit> mergeProcedure(FortranFile file) {
    List<Edit> edits = new ArrayList<>();
    for (Construct host : file.constructs().filter(it -> it.isUnit() && !it.isModule()).toList()) {
      for (Construct procedure : proceduresOf(host)) {
        if (Name.dummiesOf(procedure).isEmpty()) {
          edits.add(merge(procedure, host, file));
        }
      }
    }
    return edits.stream();
  }

  private static Edit merge(Construct procedure, Construct host, FortranFile file) {
    Change change = moveSpecification(procedure, host, file).delete(procedure);
    List<Construct> code = ownPartOf(host);
    code.stream().skip(specificationOf(host).size()).forEach(change::delete);
    Statement last =
        Streams.findLast(code.stream().flatMap(Construct::statements)).orElse(host.head());
    procedure.body().stream()
        .skip(specificationOf(procedure).size())
        .flatMap(Construct::statements)
        .forEach(statement -> change.append(last, statement.tokens()));
    return change.edit();
  }

  /**
   * A statement that refers to the function becomes a call of it, and what sets its result goes.
   */
  static Stream<Edit> functionToSubroutine(FortranFile file) {
    List<Edit> edits = new ArrayList<>();
    for (Construct function : file.constructs().filter(Construct::isProcedure).toList()) {
      Statement head = function.head();
      int name = head.declared().findFirst().orElseThrow().first();
      if (!head.word(name - 1).equals("function") || function.end().isEmpty()) {
        continue;
      }
      Statement end = function.end().get();
      Change change =
          new Change(file).replace(head, head.body().first(), name, List.of("subroutine"));
      change.replace(end, end.body(), List.of("end", "subroutine"));
      head.body().children("suffix").forEach(suffix -> change.replace(head, suffix, List.of()));
      for (Statement user : file.mentioning(function.name())) {
        Optional<Phrase> reference =
            user.body()
                .all("reference")
                .filter(it -> user.word(it.first()).equals(function.name()))
                .findFirst();
        if (user.equals(head)
            || user.equals(end)
            || user.is("use", "attributeStatement", "directive")) {
          continue;
        }
        if (user.start() > head.start() && user.end() < end.end()) {
          change.delete(file.constructOf(user));
        } else if (reference.isPresent() && file.constructOf(user).body().isEmpty()) {
          change.replace(
              user,
              user.body(),
              Stream.concat(Stream.of("call"), user.tokens(reference.get()).stream()).toList());
        }
      }
      edits.add(change.edit());
    }
    return edits.stream();
  }

  /**
   * Copies one unit's declarations to another, in the order that Fortran asks for: {@code use},
   * {@code implicit}, the rest.
   */
  private static Change moveSpecification(Construct from, Construct unit, FortranFile file) {
    List<Statement> own = unit.body().stream().map(Construct::head).toList();
    Statement afterImplicit =
        Streams.findLast(own.stream().filter(it -> it.is("use", "implicitNone")))
            .orElse(unit.head());
    boolean hasImplicit = own.stream().anyMatch(it -> it.is("implicitNone"));
    Change change = new Change(file);
    for (Statement statement :
        specificationOf(from).stream().flatMap(Construct::statements).toList()) {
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
