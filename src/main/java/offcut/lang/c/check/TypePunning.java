package offcut.lang.c.check;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.names.SymbolTable;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.CType;
import offcut.lang.c.types.Facts;

/**
 * Finds where an object gets a pointer of another type, which strict aliasing forbids to use: by a
 * cast, through a {@code void *} variable, or from two members of one union.
 */
record TypePunning(Program program, Facts facts) {
  /** A place, and what happens there. */
  record Pun(Node node, String what) {}

  List<Pun> puns() {
    List<Pun> puns = new ArrayList<>();
    for (Node cast : program.nodes(Kind.CAST).toList()) {
      Node operand =
          cast.last().is(Kind.PARENTHESES) && cast.last().children().size() == 1
              ? cast.last().first()
              : cast.last();
      Optional<CType> target = cast.find(Kind.TYPE_ID).flatMap(facts::typeOf);
      if (target.filter(CType::isReference).isPresent()) {
        addIfPun(cast, facts.typeOf(operand).stream(), target.get().value(), puns);
      } else if (target.filter(CType::isIndirect).isPresent()) {
        addIfPun(cast, pointeesOf(operand), target.get().element(), puns);
      }
    }
    for (Symbol pointer : program.symbols(Role.VARIABLE).toList()) {
      Optional<CType> type =
          facts.typeOf(pointer.node()).filter(it -> it.isIndirect() && !it.isArray());
      for (Node value :
          pointer
              .initializer()
              .filter(any -> type.isPresent())
              .map(Node::children)
              .orElse(List.of())) {
        addIfPun(
            value,
            value.is(Kind.NAME) ? pointeesOf(value) : Stream.empty(),
            type.orElseThrow().element(),
            puns);
      }
    }
    addUnions(puns);
    return puns;
  }

  /** What a pointer points to. For a {@code void *} variable, what those do that it is given. */
  private Stream<CType> pointeesOf(Node pointer) {
    Optional<CType> pointee = pointeeOf(pointer);
    Optional<Entity> variable = program.names().meaning(pointer);
    if (pointee.filter(CType::isVoid).isEmpty()) {
      return pointee.stream();
    } else if (pointer.is(Kind.CAST)) {
      return pointeesOf(pointer.last());
    }
    return variable.stream()
        .flatMap(this::valuesOf)
        .flatMap(value -> pointeeOf(value.is(Kind.CAST) ? value.last() : value).stream());
  }

  private Optional<CType> pointeeOf(Node pointer) {
    return facts.typeOf(pointer).filter(CType::isIndirect).map(type -> type.value().element());
  }

  private Stream<Node> valuesOf(Entity variable) {
    Node declaration = variable.first().declaration().node();
    int index = declaration.parent().children().indexOf(declaration);
    Stream<Node> arguments =
        FunctionDecl.around(declaration).filter(any -> variable.role() == Role.PARAMETER).stream()
            .flatMap(function -> program.names().declaredBy(function.node()).stream())
            .flatMap(function -> Call.to(function.entity(), program).stream())
            .flatMap(call -> call.arguments().stream().skip(index).limit(1));
    Stream<Node> assigned =
        variable.uses().stream()
            .map(SymbolTable::reference)
            .filter(use -> use.parent().is(Kind.ASSIGNMENT) && use.parent().first().equals(use))
            .map(use -> use.parent().last());
    return Streams.concat(
        variable.first().initializer().stream().flatMap(it -> it.children().stream()),
        arguments,
        assigned);
  }

  private void addIfPun(Node node, Stream<CType> sources, CType target, List<Pun> puns) {
    List<CType> all = sources.toList();
    // A void pointer that is given objects of several types may well be cast back to the right one.
    if (!all.isEmpty() && all.stream().noneMatch(source -> mayAlias(source, target))) {
      puns.add(
          new Pun(
              node,
              "an object of type " + nameOf(all.get(0)) + " is accessed as " + nameOf(target)));
    }
  }

  private void addUnions(List<Pun> puns) {
    Map<String, CType> first = new HashMap<>();
    for (Node address :
        program
            .nodes(Kind.UNARY)
            .filter(it -> it.startsWith("&") && it.has(Kind.MEMBER))
            .toList()) {
      Node member = address.first();
      boolean isOfUnion =
          program
              .names()
              .meaning(member)
              .flatMap(field -> field.first().declaration().owner())
              .filter(type -> type.startsWith("union"))
              .isPresent();
      Optional<CType> type = facts.typeOf(member).filter(any -> isOfUnion).map(CType::value);
      if (type.isPresent()) {
        addIfPun(
            address,
            Stream.of(first.computeIfAbsent(member.first().spelling(), any -> type.get())),
            type.get(),
            puns);
      }
    }
  }

  private boolean mayAlias(CType one, CType other) {
    String first = nameOf(one);
    String second = nameOf(other);
    return first.equals(second)
        || Stream.of(first, second).anyMatch(name -> name.matches("char|void"))
        || (first.endsWith("*") && second.endsWith("*"))
        || mayContain(one, other)
        || mayContain(other, one);
  }

  /** A class may be accessed through its members and bases, and one from a header is not known. */
  private boolean mayContain(CType outer, CType inner) {
    if (outer.sort() == CType.Sort.BUILT_IN) {
      return false;
    }
    return program
        .entities(Role.CLASS)
        .filter(type -> type.name().equals(outer.core()))
        .flatMap(type -> type.symbols().stream())
        .filter(symbol -> symbol.node().has(Kind.MEMBERS))
        .allMatch(
            symbol ->
                symbol
                    .node()
                    .subtree()
                    .filter(it -> it.kind().isType() && !it.equals(symbol.node()))
                    .anyMatch(
                        type ->
                            !type.is(Kind.BUILTIN_TYPE)
                                || nameOf(CType.builtIn(type.spelling())).equals(nameOf(inner))));
  }

  /** Without a sign, qualifiers and array bounds, none of which matter to aliasing. */
  private static String nameOf(CType type) {
    String core =
        type.core()
            .replaceAll("\\b(un)?signed\\b|\\bconst\\b|\\bvolatile\\b|_Complex", "")
            .replaceAll("(short|long) +int", "$1")
            .strip();
    return (core.isEmpty() ? "int" : core) + (type.layers().contains(CType.POINTER) ? " *" : "");
  }
}
