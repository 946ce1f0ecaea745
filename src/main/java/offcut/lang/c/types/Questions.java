package offcut.lang.c.types;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.lang.c.edit.ListSlots;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.search.Cancellation;

/**
 * The questions that make a compiler tell the type of each expression in some declarations.
 *
 * <p>A question is a {@code static_assert}, which may stand wherever a declaration can and changes
 * no meaning. It goes next to the statement that it asks about, and so is answered once for each
 * instantiation. probe.h turns it into a warning, as {@code t[0] = x;} gets one that spells {@code
 * decltype((t[0]))}. A question that would not compile is left out, since GCC instantiates nothing
 * below a function with an error.
 */
final class Questions {
  /**
   * One question. Its number is its place in {@link #all}.
   *
   * @param owner the function or class of which each instantiation answers it once
   */
  record Question(Node node, boolean isOfValue, Node owner) {}

  private static final Pattern SILENCING =
      Pattern.compile("# pragma (GCC|clang) (diagnostic|system_header).*", Pattern.DOTALL);

  final List<Question> all = new ArrayList<>();

  private final Program program;
  private final Map<Integer, StringBuilder> insertions = new TreeMap<>();
  private final List<Edit> deletions = new ArrayList<>();

  /** Each declaration is a function's definition, or any other that stands outside functions. */
  Questions(Program program, Collection<Node> declarations) {
    this.program = program;
    declarations.forEach(this::declaration);
  }

  /** Adds the questions to the program. Its kernel launches may have to become plain calls. */
  Edit edit(boolean keepsLaunches) {
    List<Edit> edits = new ArrayList<>(deletions);
    insertions.forEach((offset, text) -> edits.add(Edit.insert(offset, text.toString())));
    program
        .nodes(Kind.DIRECTIVE)
        .filter(line -> SILENCING.matcher(line.spelling()).matches())
        .forEach(line -> edits.add(Edit.delete(line)));
    if (!keepsLaunches) {
      program.nodes(Kind.LAUNCH_CONFIGURATION).forEach(launch -> edits.add(Edit.delete(launch)));
    }
    return Edit.all(edits.stream());
  }

  private void insert(int offset, String text) {
    insertions.computeIfAbsent(offset, any -> new StringBuilder()).append(text);
  }

  private void declaration(Node node) {
    Optional<FunctionDecl> function = FunctionDecl.of(node).filter(it -> it.body().isPresent());
    Declaration declaration = new Declaration(node);
    if (function.isPresent()) {
      function(function.get(), node);
    } else if (declaration.definesType()) {
      for (Node members : declaration.type().orElseThrow().children(Kind.MEMBERS)) {
        declaration
            .templateParameters()
            .forEach(parameter -> templateParameter(parameter, members.start() + 1, node));
        members
            .parent()
            .children(Kind.BASES)
            .forEach(bases -> within(bases, members.start() + 1, node));
        members.children().stream()
            .filter(member -> !member.has(Kind.FUNCTION_BODY))
            .forEach(this::declaration);
      }
    } else if (!declaration.isTemplate() && node.is(Kind.DECLARATION, Kind.ALIAS)) {
      within(node, node.end(), declaration.owner().map(Node::parent).orElse(node));
    }
  }

  /** The first questions of a body are about its template's parameters, its own, and its class. */
  private void function(FunctionDecl function, Node owner) {
    Node body = function.body().orElseThrow();
    int top = body.start() + 1;
    if (function.node().equals(owner)) {
      Facts.templateParametersAround(owner)
          .forEach(parameter -> templateParameter(parameter, top, owner));
      if (Facts.hasObject(function, program)) {
        askType(body, "decltype(this)", top, owner);
      }
    }
    for (Node child : function.node().children()) {
      if (child.is(Kind.FUNCTION_BODY)) {
        child.children(Kind.MEMBER_INITIALIZERS).forEach(list -> within(list, top, owner));
      } else if (!child.is(
          Kind.BLOCK, Kind.TEMPLATE_HEAD, Kind.TEMPLATE_PARAMETERS, Kind.CAPTURES)) {
        within(child, top, owner);
      }
    }
    statement(body, owner);
  }

  private void templateParameter(Node parameter, int offset, Node owner) {
    Optional<String> name = ListSlots.entityOf(parameter, program).map(Entity::name);
    if (name.isEmpty() || parameter.has(Kind.TEMPLATE_HEAD)) {
      return;
    }
    if (ListSlots.isPack(parameter)) {
      askValue(parameter, "sizeof...(" + name.get() + ")", offset, owner);
    } else if (parameter.is(Kind.TYPE_PARAMETER)) {
      askType(parameter, name.get(), offset, owner);
    } else {
      askValue(parameter, name.get(), offset, owner);
    }
  }

  /** Directives go, since many allow nothing between themselves and their statement. */
  private void statement(Node node, Node owner) {
    Cancellation.check();
    switch (node.kind()) {
      case DIRECTIVE -> deletions.add(Edit.delete(node));
      case BLOCK, DIRECTED, TRY_STATEMENT ->
          node.children().forEach(child -> statement(child, owner));
      case IF_STATEMENT, LOOP, SWITCH_STATEMENT -> control(node, owner);
      case DECLARATION, ALIAS -> within(node, node.end(), owner);
      case EXPRESSION_STATEMENT, RETURN_STATEMENT, ASM_STATEMENT ->
          within(node, node.start(), owner);
      default -> {}
    }
  }

  /** A condition may declare variables, so it is asked about inside the first branch. */
  private void control(Node node, Node owner) {
    Optional<Node> condition = node.child(Kind.CONDITION);
    if (node.word(1).equals("constexpr")
        && condition.filter(it -> it.children().size() == 1).isPresent()
        && isAskable(condition.get())) {
      askValue(condition.get(), condition.get().text(), node.start(), owner);
    }
    for (Node branch : node.children()) {
      if (!branch.is(Kind.CONDITION, Kind.ATTRIBUTE)) {
        int top = branch.is(Kind.BLOCK) ? branch.start() + 1 : branch.start();
        insert(top, branch.is(Kind.BLOCK) ? "" : branch.startsWith("#") ? "{\n" : "{");
        condition.ifPresent(it -> within(it, top, owner));
        condition = Optional.empty();
        statement(branch, owner);
        insert(branch.end(), branch.is(Kind.BLOCK) ? "" : "}");
      }
    }
  }

  /** Asks at an offset about each type, variable and expression in a node. */
  private void within(Node node, int offset, Node owner) {
    if (node.is(Kind.LAMBDA)) {
      FunctionDecl.of(node)
          .filter(it -> it.body().isPresent())
          .ifPresent(lambda -> function(lambda, owner));
      return;
    }
    if (node.is(
        Kind.BLOCK,
        Kind.MEMBERS,
        Kind.ATTRIBUTE,
        Kind.DIRECTIVE,
        Kind.CONSTRAINT,
        Kind.SPECIFIER)) {
      return;
    }
    if (node.is(Kind.MEMBER_INITIALIZER)
        && new Meanings(program)
            .of(node.first()).stream().anyMatch(it -> it.role() == Role.FIELD)) {
      askType(node.first(), "decltype(this->" + node.first().text() + ")", offset, owner);
    } else if (isAskable(node)) {
      about(node, offset, owner);
    }
    if (!Meanings.isSizeOperator(node)) {
      node.children().forEach(child -> within(child, offset, owner));
    }
  }

  private void about(Node node, int offset, Node owner) {
    Meanings meanings = new Meanings(program);
    if (node.is(Kind.DECLARATOR) && !node.has(Kind.PARAMETERS) && !node.has(Kind.DIMENSION)) {
      boolean isVariable =
          node.enclosing(Kind.PARAMETERS).isEmpty()
              || FunctionDecl.around(node).flatMap(FunctionDecl::body).isPresent();
      if (isVariable && !new Declaration(node.parent()).isAnyOf("typedef")) {
        node.child(Kind.NAME)
            .ifPresent(name -> askType(node, "decltype(" + name.text() + ")", offset, owner));
      }
      node.items(Kind.BINDINGS)
          .forEach(name -> askType(name, "decltype(" + name.text() + ")", offset, owner));
    } else if (meanings.isType(node)) {
      // Only a base class may be a dependent name with no typename before it.
      boolean lacksKeyword = node.parent().is(Kind.BASE) && node.first().children().size() > 1;
      askType(node, (lacksKeyword ? "typename " : "") + node.text(), offset, owner);
    } else if (meanings.isValue(node)) {
      askType(node, "decltype((" + node.text() + "))", offset, owner);
      if (meanings.mayBeConstant(node)) {
        askValue(node, node.text(), offset, owner);
      }
    }
  }

  /** Neither a lambda, a block nor a pack that is not expanded may stand in a template argument. */
  private boolean isAskable(Node node) {
    if (node.is(Kind.DECLARATOR)) {
      return !ListSlots.isPack(node.parent());
    }
    if (!node.isExpression() && !node.is(Kind.NAMED_TYPE, Kind.CONDITION)) {
      return false;
    }
    Meanings meanings = new Meanings(program);
    return !hasOpenPack(node, meanings)
        && node.subtree()
            .noneMatch(part -> part.is(Kind.LAMBDA, Kind.BLOCK, Kind.LAUNCH, Kind.OPAQUE));
  }

  private static boolean hasOpenPack(Node node, Meanings meanings) {
    boolean expandsItself =
        Meanings.isSizeOperator(node)
            || (node.is(Kind.PARENTHESES) && node.spelling().contains("..."));
    if (expandsItself || node.is(Kind.EXPANSION)) {
      return !expandsItself;
    }
    return meanings.isPack(node)
        || node.children().stream()
            .anyMatch(child -> !child.is(Kind.EXPANSION) && hasOpenPack(child, meanings));
  }

  private void askType(Node node, String type, int offset, Node owner) {
    ask(
        new Question(node, false, owner),
        "typename offcut_type<" + all.size() + ", " + type + " >::fact",
        offset);
  }

  private void askValue(Node node, String value, int offset, Node owner) {
    String number = "offcut_number<decltype(offcut_copy(" + value + "))>::of(" + value + ")";
    String isConstant = "__builtin_constant_p(" + number + ")";
    ask(
        new Question(node, true, owner),
        "offcut_value<"
            + all.size()
            + ", "
            + isConstant
            + ", ("
            + isConstant
            + " ? "
            + number
            + " : 0)>",
        offset);
  }

  private void ask(Question question, String fact, int offset) {
    all.add(question);
    insert(offset, "static_assert(offcut_say<" + fact + ">(), \"\");\n");
  }
}
