package offcut.lang.fortran.passes;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.names.Mention;
import offcut.lang.fortran.names.Symbol;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** Passes on a name's declaration, together with its uses where those must follow. */
final class SimplifyDeclarations {
  /** A constant with a longer value is not copied to its uses. */
  private static final int LONGEST_INLINED = 30;

  private SimplifyDeclarations() {}

  /** An attribute, a procedure's prefix or suffix, or an initial value. */
  static Stream<Change> dropAttribute(FortranProgram program) {
    return SimplifyStatements.each(
        program,
        (statement, it) ->
            Stream.of(
                new Change(program.file())
                    .remove(statement, it.first() - (it.is("attribute") ? 1 : 0), it.end())),
        "attribute",
        "prefix",
        "suffix",
        "initializer");
  }

  /**
   * {@code real(wp)} becomes {@code real} and {@code 1.0_wp} becomes {@code 1.0}, wherever that
   * kind is.
   */
  static Stream<Change> dropKind(FortranProgram program) {
    FortranFile file = program.file();
    Map<String, Change> byKind = new LinkedHashMap<>();
    List<Change> singly = new ArrayList<>();
    for (Statement statement : file.statements()) {
      for (Phrase phrase : statement.tree().all("selector", "literal").toList()) {
        String text = statement.spelling(phrase);
        if (phrase.is("selector")) {
          byKind
              .computeIfAbsent(text.replaceAll("kind|\\W", ""), any -> new Change(file))
              .remove(statement, phrase);
          singly.add(new Change(file).remove(statement, phrase));
        } else if (text.contains("_") && text.matches("[\\d.][^_]*_\\w+")) {
          int mark = text.indexOf('_');
          byKind
              .computeIfAbsent(text.substring(mark + 1), any -> new Change(file))
              .replace(statement, phrase, List.of(text.substring(0, mark)));
        }
      }
    }
    return Stream.concat(byKind.values().stream(), singly.stream());
  }

  /** Drops an array's last dimension, or all, in its declaration and wherever it has subscripts. */
  static Stream<Change> dropRank(FortranProgram program) {
    List<Change> changes = new ArrayList<>();
    for (Symbol symbol : program.symbols().all().toList()) {
      List<Variable> arrays =
          Variable.of(symbol).filter(it -> it.shape().isPresent() && it.ownsShape()).toList();
      for (boolean all : arrays.isEmpty() ? List.<Boolean>of() : List.of(true, false)) {
        Change change = new Change(program.file());
        for (Variable array : arrays) {
          Statement declaration = array.declaration();
          Phrase shape = array.shape().orElseThrow();
          boolean isAttribute = !array.item().phrase().contains(shape.first());
          if (dropRank(declaration, shape, all, change) && isAttribute) {
            change.remove(declaration, shape.first() - 2, shape.first());
          }
        }
        for (Mention use : symbol.uses()) {
          use.statement()
              .body()
              .around(use.token() + 1, "arguments")
              .filter(list -> list.first() == use.token() + 1)
              .ifPresent(list -> dropRank(use.statement(), list, all, change));
        }
        changes.add(change);
      }
    }
    return changes.stream();
  }

  /** Returns whether the whole list has gone. */
  private static boolean dropRank(Statement statement, Phrase list, boolean all, Change change) {
    boolean isWhole = all || list.children().size() < 2;
    if (isWhole) {
      change.remove(statement, list);
    } else {
      change.removeItem(statement, list.children().get(list.children().size() - 1));
    }
    return isWhole;
  }

  /** {@code real, dimension(n) :: a} becomes {@code real :: a(n)}. */
  static Stream<Change> moveShape(FortranProgram program) {
    return Variable.allOf(program)
        .filter(it -> it.item().count() == 1 && it.item().phrase().size() == 1)
        .flatMap(
            array ->
                array.attribute("dimension").stream()
                    .map(
                        attribute -> {
                          Statement line = array.declaration();
                          List<String> entity = new ArrayList<>(line.tokens(array.item().phrase()));
                          entity.addAll(
                              line.tokens().subList(attribute.first() + 1, attribute.end()));
                          return new Change(program.file())
                              .remove(line, attribute.first() - 1, attribute.end())
                              .replace(line, array.item().phrase(), entity);
                        }));
  }

  /** Puts a named constant's value in the place of its uses. */
  static Stream<Change> inlineParameter(FortranProgram program) {
    List<Change> changes = new ArrayList<>();
    for (Variable constant :
        Variable.allOf(program)
            .filter(
                it ->
                    it.attribute("parameter").isPresent()
                        || it.declaration().is("attributeStatement"))
            .toList()) {
      Optional<List<String>> value =
          constant
              .item()
              .phrase()
              .child("initializer")
              .map(it -> constant.declaration().tokens(it.children().get(0)))
              .filter(tokens -> tokens.size() <= LONGEST_INLINED);
      if (value.isEmpty()) {
        continue;
      }
      List<String> operand =
          value.get().size() == 1
              ? value.get()
              : Streams.concat(Stream.of("("), value.get().stream(), Stream.of(")")).toList();
      Change change = new Change(program.file());
      for (Mention use : constant.symbol().uses()) {
        String token = use.statement().word(use.token());
        String name = use.statement().nameAt(use.token()).orElseThrow();
        // In a literal such as 1.0_wp, the name is the kind.
        String literal = token.substring(0, token.length() - name.length());
        change.replace(
            use.statement(),
            use.token(),
            use.token() + 1,
            literal.isEmpty() ? operand : List.of(literal + String.join("", value.get())));
      }
      new Removal(program, change).removeListings(constant.symbol());
      changes.add(change);
    }
    return changes.stream();
  }

  /** A derived type becomes {@code real}, and {@code class} becomes {@code type}. */
  static Stream<Change> simplifyType(FortranProgram program) {
    return SimplifyStatements.each(
        program,
        (statement, type) ->
            type.child("arguments").isEmpty()
                ? Stream.empty()
                : Stream.of(
                    new Change(program.file()).replace(statement, type, List.of("real")),
                    new Change(program.file())
                        .replace(statement, type.first(), type.first() + 1, List.of("type"))),
        "typeSpec");
  }

  /**
   * A component becomes a variable of the same name: {@code x%a(i)} is then {@code a(i)}, with the
   * declaration of {@code a} after that of {@code x}.
   */
  static Stream<Change> hoistComponent(FortranProgram program) {
    FortranFile file = program.file();
    List<Change> changes = new ArrayList<>();
    for (Variable component :
        Variable.allOf(program)
            .filter(it -> it.symbol().listings().size() == 1 && it.item().count() == 1)
            .toList()) {
      Optional<Construct> type =
          file.parentOf(file.constructOf(component.declaration()))
              .filter(it -> it.head().is("typeStart"));
      if (type.isEmpty() || component.symbol().uses().isEmpty()) {
        continue;
      }
      Change change =
          new Change(file)
              .delete(component.declaration())
              .append(type.get().last(), component.declaration().tokens());
      for (Mention use : component.symbol().uses()) {
        use.statement()
            .body()
            .around(use.token(), "reference")
            .ifPresent(it -> change.remove(use.statement(), it.first(), use.token()));
      }
      changes.add(change);
    }
    return changes.stream();
  }

  /** A type that extends another takes over that one's components. */
  static Stream<Change> mergeParentType(FortranProgram program) {
    FortranFile file = program.file();
    List<Change> changes = new ArrayList<>();
    for (Symbol parent : program.symbols().all().filter(it -> it.uses().size() == 1).toList()) {
      Mention use = parent.uses().get(0);
      Statement head = use.statement();
      if (head.is("typeStart")
          && head.word(use.token() - 2).equals("extends")
          && parent.headers().size() == 1) {
        Change change = new Change(file).remove(head, use.token() - 3, use.token() + 2);
        new Removal(program, change).removeListings(parent);
        file.constructOf(parent.headers().get(0))
            .ownPart()
            .forEach(it -> change.append(head, it.head().tokens()));
        changes.add(change);
      }
    }
    return changes.stream();
  }
}
