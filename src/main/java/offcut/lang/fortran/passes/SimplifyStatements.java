package offcut.lang.fortran.passes;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** Passes within one statement, and on a name's declaration together with its uses. */
final class SimplifyStatements {
  private SimplifyStatements() {}

  private static Stream<Edit> each(
      FortranFile file, String rule, BiFunction<Statement, Phrase, Stream<Change>> changes) {
    return file.statements().stream()
        .flatMap(
            statement ->
                statement.tree().all(rule).flatMap(phrase -> changes.apply(statement, phrase)))
        .map(Change::edit);
  }

  /** An attribute, a procedure's prefix or suffix, or an initial value. */
  static Stream<Edit> dropAttribute(FortranFile file) {
    Stream<Edit> attributes =
        each(
            file,
            "attribute",
            (statement, it) ->
                Stream.of(
                    new Change(file).replace(statement, it.first() - 1, it.end(), List.of())));
    return Stream.concat(
        attributes,
        Stream.of("prefix", "suffix", "initializer")
            .flatMap(
                rule ->
                    each(
                        file,
                        rule,
                        (statement, it) ->
                            Stream.of(new Change(file).replace(statement, it, List.of())))));
  }

  /**
   * {@code real(wp)} becomes {@code real} and {@code 1.0_wp} becomes {@code 1.0}, wherever that
   * kind is.
   */
  static Stream<Edit> dropKind(FortranFile file) {
    Map<String, Change> byKind = new LinkedHashMap<>();
    Function<String, Change> changeFor =
        kind -> byKind.computeIfAbsent(kind.replaceAll("kind|\\W", ""), any -> new Change(file));
    for (Statement statement : file.statements()) {
      statement
          .tree()
          .all("selector")
          .forEach(it -> changeFor.apply(statement.spelling(it)).replace(statement, it, List.of()));
      statement
          .tree()
          .all("literal")
          .filter(it -> statement.spelling(it).matches("[\\d.][^_]*_\\w+"))
          .forEach(
              it ->
                  changeFor
                      .apply(statement.spelling(it).replaceFirst(".*?_", ""))
                      .replace(
                          statement, it, List.of(statement.spelling(it).replaceFirst("_.*", ""))));
    }
    return Stream.concat(
        byKind.values().stream().map(Change::edit),
        each(
            file,
            "selector",
            (statement, it) -> Stream.of(new Change(file).replace(statement, it, List.of()))));
  }

  /** Drops an array's last dimension, or all, in its declaration and wherever it has subscripts. */
  static Stream<Edit> dropRank(FortranFile file) {
    List<Edit> edits = new ArrayList<>();
    for (Name name : Name.allOf(file).toList()) {
      Optional<Phrase> shape = name.entity().flatMap(entity -> entity.child("arguments"));
      for (boolean all : shape.isEmpty() ? List.<Boolean>of() : List.of(true, false)) {
        Change change = new Change(file);
        BiConsumer<Statement, Phrase> drop =
            (statement, list) -> {
              int rank = list.children().size();
              if (all || rank < 2) {
                change.replace(statement, list, List.of());
              } else {
                change.removeItem(statement, list.children().get(rank - 1));
              }
            };
        drop.accept(name.declaration(), shape.orElseThrow());
        name.uses()
            .forEach(
                (statement, token) ->
                    statement
                        .tree()
                        .all("arguments")
                        .filter(list -> list.first() == token + 1)
                        .forEach(list -> drop.accept(statement, list)));
        edits.add(change.edit());
      }
    }
    return edits.stream();
  }

  /** Puts a named constant's value in the place of its uses. */
  static Stream<Edit> inlineParameter(FortranFile file) {
    List<Edit> edits = new ArrayList<>();
    for (Name name :
        Name.allOf(file)
            .filter(
                it -> it.declaration().spelling(it.declaration().body()).contains(", parameter"))
            .toList()) {
      Statement declaration = name.declaration();
      name.entity()
          .flatMap(entity -> entity.child("initializer"))
          .ifPresent(
              initializer -> {
                List<String> value = declaration.tokens(initializer.children().get(0));
                List<String> operand =
                    value.size() == 1
                        ? value
                        : Streams.concat(Stream.of("("), value.stream(), Stream.of(")")).toList();
                Change change = new Change(file);
                name.uses()
                    .forEach(
                        (statement, token) ->
                            change.replace(
                                statement,
                                token,
                                token + 1,
                                statement.word(token).equals(name.text())
                                    ? operand
                                    : List.of(
                                        statement.word(token).replaceFirst("_.*", "_")
                                            + String.join("", value))));
                edits.add(
                    (declaration.body().children("entity").size() == 1
                            ? change.delete(declaration)
                            : change.removeItem(declaration, name.entity().orElseThrow()))
                        .edit());
              });
    }
    return edits.stream();
  }

  /** A derived type becomes {@code real}, and {@code class} becomes {@code type}. */
  static Stream<Edit> simplifyType(FortranFile file) {
    return each(
        file,
        "typeSpec",
        (statement, type) ->
            type.child("arguments").isEmpty()
                ? Stream.empty()
                : Stream.of(
                    new Change(file).replace(statement, type, List.of("real")),
                    new Change(file)
                        .replace(statement, type.first(), type.first() + 1, List.of("type"))));
  }

  /** An argument, a bound, an item of a list or a loop's step. */
  static Stream<Edit> deleteItem(FortranFile file) {
    Stream<Edit> listed =
        Stream.of("arguments", "arrayConstructor", "tail", "use", "attributeStatement")
            .flatMap(
                rule ->
                    each(
                        file,
                        rule,
                        (statement, list) ->
                            statement.is("directive", "unitStart")
                                ? Stream.empty()
                                : list.children().stream()
                                    .filter(item -> item.is("argument", "expression", "item"))
                                    .map(item -> new Change(file).removeItem(statement, item))));
    Stream<Edit> bounds =
        each(
            file,
            "argument",
            (statement, it) ->
                it.children().stream()
                    .filter(
                        bound ->
                            !statement.is("directive")
                                && (statement.word(bound.end()).equals(":")
                                    || statement.word(bound.first() - 1).equals(":")))
                    .map(bound -> new Change(file).replace(statement, bound, List.of())));
    return Stream.concat(listed, bounds);
  }

  /**
   * An expression becomes one of its operands, and a call or parentheses one of their arguments.
   */
  static Stream<Edit> hoistExpression(FortranFile file) {
    Stream<Edit> operands =
        each(
            file,
            "expression",
            (statement, it) ->
                it.children("operand").stream()
                    .map(
                        operand ->
                            new Change(file).replace(statement, it, statement.tokens(operand))));
    return Stream.concat(
        operands,
        each(
            file,
            "operand",
            (statement, it) ->
                it.all("argument")
                    .limit(3)
                    .map(
                        argument ->
                            new Change(file).replace(statement, it, statement.tokens(argument)))));
  }

  static Stream<Edit> toConstant(FortranFile file) {
    Stream<Edit> conditions =
        each(
            file,
            "condition",
            (statement, it) ->
                Stream.of(
                    new Change(file).replace(statement, it.children().get(0), List.of(".true."))));
    return Stream.concat(
        conditions,
        each(
            file,
            "expression",
            (statement, it) ->
                statement.is("unitStart", "use", "attributeStatement")
                        || statement.word(it.first() - 2).matches("intent|type|class")
                    ? Stream.empty()
                    : Stream.of(new Change(file).replace(statement, it, List.of("1")))));
  }

  /** What follows {@code end}, a needless {@code ::}, a label, and empty parentheses. */
  static Stream<Edit> dropOptionalWords(FortranFile file) {
    List<Change> changes = new ArrayList<>();
    for (Statement statement : file.statements()) {
      Phrase body = statement.body();
      Construct construct = file.constructOf(statement);
      boolean endsOuterUnit =
          (construct.isUnit() && file.parentOf(construct).isEmpty())
              || construct.head().equals(statement);
      if (statement.is("ending")) {
        changes.add(
            new Change(file)
                .replace(
                    statement,
                    body.first() + (endsOuterUnit || !statement.keyword().equals("end") ? 1 : 2),
                    body.end(),
                    List.of()));
      } else if (statement.is("directive") && !construct.head().equals(statement)) {
        changes.add(new Change(file).delete(statement));
      } else if (body.children("attribute").isEmpty()
          && body.all("initializer").findAny().isEmpty()
          && statement.is("declaration", "typeStart", "use", "attributeStatement")) {
        int colons = statement.tokens().indexOf("::");
        changes.add(
            new Change(file).replace(statement, Math.max(0, colons), colons + 1, List.of()));
      }
      statement
          .tree()
          .all("arguments")
          .filter(list -> list.size() == 2)
          .forEach(list -> changes.add(new Change(file).replace(statement, list, List.of())));
      statement
          .tree()
          .child("label")
          .ifPresent(label -> changes.add(new Change(file).replace(statement, label, List.of())));
    }
    return changes.stream().map(Change::edit);
  }
}
