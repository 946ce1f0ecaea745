package offcut.lang.c.passes.delete;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.edit.ListSlots;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** Drops the optional parts of declarations and names. */
public final class DropOptionalParts {
  private DropOptionalParts() {}

  /** {@code static int f(const int unused)} loses {@code static}, {@code const} or the name. */
  public static Stream<Edit> specifiers(Program program) {
    List<Edit> edits = new ArrayList<>();
    program
        .nodes(
            Kind.SPECIFIER,
            Kind.ATTRIBUTE,
            Kind.ATTRIBUTE_ITEM,
            Kind.ENUM_BASE,
            Kind.TRAILING_RETURN)
        .filter(node -> !node.startsWith("typedef"))
        .forEach(node -> edits.add(Removal.of(node)));
    program
        .nodes(Kind.NAMED_TYPE)
        .filter(type -> type.startsWith("typename"))
        .forEach(type -> edits.add(Edit.hoist(type.first(), type)));
    // f(void) becomes f(), and [](){} becomes []{}.
    for (FunctionDecl function : program.functions().toList()) {
      if (function.parameterList().isPresent() && function.parameters().isEmpty()) {
        Node list = function.parameterList().get();
        Span dropped = function.node().is(Kind.LAMBDA) ? list : list.inside();
        edits.add(Edit.delete(dropped.start(), dropped.end()));
      }
    }
    for (Symbol parameter : program.symbols(Role.PARAMETER, Role.TEMPLATE_PARAMETER).toList()) {
      if (parameter.entity().allUses().isEmpty() && mayBeNameless(parameter, program)) {
        edits.add(Edit.delete(parameter.part()));
      }
    }
    program
        .entities(Role.FUNCTION)
        .map(CodeEdits::functionsOf)
        .filter(all -> all.size() > 1)
        .forEach(all -> edits.addAll(constInEach(all)));
    return edits.stream();
  }

  /**
   * A parameter's {@code const} is part of a function's type, so it goes from all declarations or
   * none.
   */
  private static List<Edit> constInEach(List<FunctionDecl> declarations) {
    List<Edit> edits = new ArrayList<>();
    for (int i = 0; i < declarations.get(0).parameters().size(); i++) {
      List<Node> parameters =
          ListSlots.at(i, false, declarations.stream().map(FunctionDecl::parameters));
      edits.add(
          Removal.of(
              parameters.stream().flatMap(it -> new Declaration(it).specifiers("const").stream())));
    }
    return edits;
  }

  /** {@code [[a]] [[b]]} becomes {@code [[a, b]]}. */
  public static Stream<Edit> joinAttributes(Program program) {
    List<Edit> edits = new ArrayList<>();
    for (Node one : program.nodes(Kind.ATTRIBUTE).toList()) {
      for (Node next : one.parent().children(Kind.ATTRIBUTE)) {
        if (next.firstToken() == one.endToken()
            && next.startsWith(one.word(0))
            && !one.items(Kind.ATTRIBUTE_LIST).isEmpty()
            && !next.items(Kind.ATTRIBUTE_LIST).isEmpty()) {
          edits.add(Edit.replace(Span.between(one.first().last(), next.first().first()), ", "));
        }
      }
    }
    return edits.stream();
  }

  /** {@code const auto &x = f();} becomes {@code int x;}. */
  public static Stream<Edit> initializers(Program program) {
    return program
        .nodes(Kind.INITIALIZER)
        .filter(initializer -> !initializer.parent().parent().parent().is(Kind.CONDITION))
        .map(DropOptionalParts::dropInitializer);
  }

  private static Edit dropInitializer(Node initializer) {
    Declaration declaration = new Declaration(initializer.parent().parent());
    Edit edit = Edit.delete(initializer);
    if (!declaration.node().is(Kind.DECLARATION)
        || FunctionDecl.of(declaration.node()).isPresent()) {
      return edit;
    }
    // Without an initialiser, a variable cannot be auto, const or a reference.
    if (declaration.hasType("auto")) {
      edit = edit.and(Edit.replace(declaration.type().orElseThrow(), "int"));
    }
    Stream<Node> constants = declaration.specifiers("const", "constexpr").stream();
    Stream<Node> references =
        initializer.parent().children(Kind.POINTER).stream().filter(p -> p.startsWith("&"));
    return edit.and(Removal.of(Stream.concat(constants, references)));
  }

  /** {@code struct D : B { D() : B(1) {} };} becomes {@code struct D { D() {} };}. */
  public static Stream<Edit> bases(Program program) {
    return program.nodes(Kind.BASE).map(DropOptionalParts::dropBase);
  }

  private static Edit dropBase(Node base) {
    Node derived = base.parent().parent();
    Stream<Node> initializers =
        derived
            .subtree(Kind.MEMBER_INITIALIZER)
            .filter(init -> init.first().last().startsWith(base.last().last().last().word(0)));
    return Removal.of(Stream.concat(Stream.of(base), initializers));
  }

  public static Stream<Edit> constraints(Program program) {
    return program.nodes(Kind.CONSTRAINT).map(Edit::delete);
  }

  /** {@code typename A::B::c} becomes {@code c}. */
  public static Stream<Edit> qualifiers(Program program) {
    return program
        .nodes(Kind.NAME)
        .filter(name -> name.last().start() > name.start())
        .map(name -> Edit.hoist(name.last(), withTypename(name)));
  }

  private static Node withTypename(Node name) {
    return name.parent().is(Kind.NAMED_TYPE) ? name.parent() : name;
  }

  /** {@code f<int>(1)} becomes {@code f(1)}. An empty {@code template <>} is dropped too. */
  public static Stream<Edit> templateArguments(Program program) {
    Stream<Node> arguments =
        program.nodes(Kind.TEMPLATE_ARGUMENTS).filter(list -> mayBeImplicit(list, program));
    Stream<Node> emptyHeads =
        program.nodes(Kind.TEMPLATE_HEAD).filter(head -> head.first().children().isEmpty());
    return Stream.concat(arguments, emptyHeads).map(Edit::delete);
  }

  /** A class template needs its arguments, except inside its own definition. */
  private static boolean mayBeImplicit(Node arguments, Program program) {
    Node part = arguments.parent();
    Predicate<Entity> needsArguments = e -> e.role() != Role.FUNCTION && e.uses().contains(part);
    return part.is(Kind.PART)
        && (arguments.children().isEmpty() || !CodeEdits.refersTo(part, program, needsArguments));
  }

  /** C before C23 requires a name for each parameter of a definition. */
  private static boolean mayBeNameless(Symbol parameter, Program program) {
    return program.constraints().cpp()
        || FunctionDecl.around(parameter.node()).flatMap(FunctionDecl::body).isEmpty();
  }
}
