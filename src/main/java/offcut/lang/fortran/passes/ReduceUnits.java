package offcut.lang.fortran.passes;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.names.Mention;
import offcut.lang.fortran.names.Symbol;
import offcut.lang.fortran.names.Symbols;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Item;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** Does without modules and the nesting of procedures. */
final class ReduceUnits {
  private static final Set<String> OF_ACCESS = Set.of("public", "private", "protected");

  private ReduceUnits() {}

  private static List<Construct> specificationOf(Construct unit) {
    List<Construct> own = unit.ownPart();
    return own.subList(0, own.size() - unit.executablePart().size());
  }

  private static List<Construct> proceduresOf(Construct unit) {
    return unit.body().stream().filter(Construct::isUnit).toList();
  }

  /** The {@code use} statements of a module. */
  private static List<Statement> usesOf(Construct module, FortranProgram program) {
    return program.symbols().definedBy(module.head()).stream()
        .flatMap(symbol -> symbol.uses().stream())
        .map(Mention::statement)
        .filter(it -> it.is("use"))
        .toList();
  }

  /** Moves a module into the first unit that uses it. Any other then uses that one. */
  static Stream<Change> inlineModule(FortranProgram program) {
    FortranFile file = program.file();
    List<Construct> main = DeleteStatements.mainWithoutHeader(file);
    List<Change> changes = new ArrayList<>();
    for (Construct module : file.top().stream().filter(Construct::isModule).toList()) {
      List<Statement> uses = usesOf(module, program);
      if (uses.isEmpty() || module.contains(uses.get(0))) {
        continue;
      }
      Construct user = file.constructOf(uses.get(0));
      while (file.parentOf(user).isPresent()) {
        user = file.parentOf(user).orElseThrow();
      }
      // What goes into a main program with no header goes after its first use statement.
      List<Construct> body =
          user.isUnit() ? user.body() : main.subList(0, Math.max(0, main.size() - 1));
      Change change = moveSpecification(module, user.head(), body, file).delete(module);
      for (Statement use : uses) {
        if (user.contains(use) || !user.isUnit()) {
          change.delete(use);
          undoRenames(use, program, change);
        } else {
          change.replace(use, use.body().child("moduleName").orElseThrow(), List.of(user.name()));
        }
      }
      Statement last = body.isEmpty() ? user.head() : body.get(body.size() - 1).last();
      List<Construct> procedures = proceduresOf(module);
      if (!procedures.isEmpty() && body.stream().noneMatch(it -> it.head().isContains())) {
        change.append(last, List.of("contains"));
      }
      procedures.stream()
          .flatMap(Construct::statements)
          .forEach(statement -> change.append(last, statement.tokens()));
      changes.add(change);
    }
    return changes.stream();
  }

  /**
   * Without its {@code use} statement, a name that was renamed goes by its module's word for it.
   */
  private static void undoRenames(Statement use, FortranProgram program, Change change) {
    for (Phrase item : Lists.transform(use.items(), Item::phrase)) {
      String local = use.word(item.first());
      program.symbols().in(use, item.first(), item.first() + 1).stream()
          .filter(listing -> item.size() == 3 && listing.symbol().name().equals(local))
          .flatMap(listing -> listing.symbol().uses().stream())
          .forEach(
              it -> {
                String token = it.statement().word(it.token());
                String renamed =
                    token.substring(0, token.length() - local.length()) + use.word(item.end() - 1);
                change.replace(it.statement(), it.token(), it.token() + 1, List.of(renamed));
              });
    }
  }

  /**
   * Makes the only procedure in a module, a program or another procedure an external one, with its
   * host's declarations as its own.
   */
  static Stream<Change> hoistProcedure(FortranProgram program) {
    FortranFile file = program.file();
    List<Change> changes = new ArrayList<>();
    for (Construct host : file.top()) {
      if (host.isUnit() && proceduresOf(host).size() == 1 && host.end().isPresent()) {
        Construct procedure = proceduresOf(host).get(0);
        Change change = moveSpecification(host, procedure.head(), procedure.body(), file);
        host.statements().filter(it -> !procedure.contains(it)).forEach(change::delete);
        usesOf(host, program).forEach(change::delete);
        changes.add(change);
      }
    }
    return changes.stream();
  }

  /**
   * An internal procedure without arguments becomes its host's own code. The host's other
   * procedures stay.
   */
  static Stream<Change> mergeProcedure(FortranProgram program) {
    FortranFile file = program.file();
    List<Change> changes = new ArrayList<>();
    for (Construct host : file.constructs().filter(it -> it.isUnit() && !it.isModule()).toList()) {
      List<Construct> own = host.ownPart();
      List<Construct> code = host.executablePart();
      Statement last = own.isEmpty() ? host.head() : own.get(own.size() - 1).last();
      for (Construct procedure : proceduresOf(host)) {
        if (procedure.head().items().isEmpty()) {
          Change change = moveSpecification(procedure, host.head(), own, file).delete(procedure);
          if (!code.isEmpty()) {
            change.delete(code.get(0).head(), last);
          }
          procedure.executablePart().stream()
              .flatMap(Construct::statements)
              .forEach(statement -> change.append(last, statement.tokens()));
          changes.add(change);
        }
      }
    }
    return changes.stream();
  }

  /**
   * A statement that refers to the function becomes a call of it, and what sets its result goes.
   */
  static Stream<Change> functionToSubroutine(FortranProgram program) {
    FortranFile file = program.file();
    Symbols symbols = program.symbols();
    List<Change> changes = new ArrayList<>();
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
      head.body().children("suffix").forEach(suffix -> change.remove(head, suffix));
      for (Mention result : symbols.in(head, name, head.tokens().size())) {
        if (result.role() == Mention.Role.USE) {
          new Removal(program, change).removeListings(result.symbol());
          result.symbol().uses().stream()
              .filter(it -> !it.statement().equals(head))
              .forEach(it -> change.delete(file.constructOf(it.statement())));
        }
      }
      for (Mention use : symbols.definedBy(head).map(Symbol::uses).orElse(List.of())) {
        Statement user = use.statement();
        if (function.contains(user)) {
          change.delete(file.constructOf(user));
        } else if (user.is("assignment", "call", "logicalIf", "other")) {
          user.body()
              .around(use.token(), "reference")
              .ifPresent(
                  call ->
                      change
                          .hoist(user, call, user.body())
                          .replace(user, user.body().first(), call.first(), List.of("call")));
        }
      }
      changes.add(change);
    }
    return changes.stream();
  }

  /**
   * Copies one unit's declarations to another, in the order that Fortran asks for: {@code use},
   * {@code implicit}, the rest. Whether a name is public is left out.
   */
  private static Change moveSpecification(
      Construct from, Statement head, List<Construct> body, FortranFile file) {
    List<Statement> leading =
        body.stream()
            .map(Construct::head)
            .takeWhile(it -> it.is("use") || it.keyword().equals("implicit"))
            .toList();
    boolean hasImplicit = leading.stream().anyMatch(it -> it.is("implicitNone"));
    Change change = new Change(file);
    for (Construct construct : specificationOf(from)) {
      for (Statement statement : construct.all()) {
        if ((statement.is("attributeStatement") && OF_ACCESS.contains(statement.keyword()))
            || (hasImplicit && construct.head().is("implicitNone"))) {
          continue;
        }
        List<String> tokens = new ArrayList<>(statement.tokens());
        Lists.reverse(statement.attributes()).stream()
            .filter(it -> OF_ACCESS.contains(statement.spelling(it)))
            .forEach(it -> tokens.subList(it.first() - 1, it.end()).clear());
        change.append(
            construct.head().is("use")
                ? head
                : (leading.isEmpty() ? head : leading.get(leading.size() - 1)),
            tokens);
      }
    }
    return change;
  }

  /**
   * Drops a {@code program} statement, or makes a subroutine without arguments the main program.
   */
  static Stream<Change> dropHeader(FortranProgram program) {
    return program.file().top().stream()
        .filter(unit -> unit.isUnit() && unit.head().items().isEmpty() && unit.end().isPresent())
        .map(
            unit -> {
              Statement end = unit.end().orElseThrow();
              return new Change(program.file())
                  .delete(unit.head())
                  .replace(end, end.body(), List.of("end"));
            });
  }
}
