package offcut.lang.c.passes.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.edit.Substitutes;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** Replaces an expression by a simpler one. */
public final class ReduceValues {
  private static final Pattern INTEGER = Pattern.compile("([1-9]\\d{0,17})[uUlL]*");

  private ReduceValues() {}

  /** {@code f(a + b)} becomes {@code f(0)} or {@code f(1)}. */
  public static Stream<Edit> toConstant(Program program) {
    Stream<Node> values =
        values(program).filter(value -> !value.is(Kind.LITERAL) && !CodeEdits.needsObject(value));
    Stream<Node> templateArguments = program.nodes(Kind.TYPE_ID).filter(id -> isValue(id, program));
    return Stream.concat(values, templateArguments)
        .flatMap(value -> Stream.of(Edit.replace(value, "0"), Edit.replace(value, "1")));
  }

  /** {@code int x; f(a + b);} becomes {@code int x; f(x);}. */
  public static Stream<Edit> toVariable(Program program) {
    Substitutes substitutes = new Substitutes(program);
    return values(program)
        .filter(value -> value.size() > 1 && isInBlock(value) && Call.through(value).isEmpty())
        .flatMap(
            value ->
                substitutes.variablesAt(value).map(v -> Edit.replace(value, v.entity().name())));
  }

  /** {@code return Point(1, 2);} becomes {@code return {};}, and likewise for an argument. */
  public static Stream<Edit> toEmptyBraces(Program program) {
    return values(program)
        .filter(value -> program.constraints().cpp() && value.size() > 2)
        .filter(value -> value.parent().is(Kind.ARGUMENTS, Kind.RETURN_STATEMENT))
        .map(value -> Edit.replace(value, "{}"));
  }

  /**
   * {@code void f() { a[i] = 1; }} becomes {@code void f(int *p) { *p = 1; }}. Unlike a constant,
   * the access cannot be optimised away.
   */
  public static Stream<Edit> toParameter(Program program) {
    String pointer = "*" + CodeEdits.freshName("p", program);
    return values(program)
        .filter(value -> isAccess(value) && !isAccess(value.parent()) && isInBlock(value))
        .flatMap(value -> throughParameter(value, pointer, program).stream());
  }

  private static Optional<Edit> throughParameter(Node value, String pointer, Program program) {
    return FunctionDecl.of(CodeEdits.topLevelAround(value))
        .filter(function -> !function.isMain())
        .map(function -> ReduceFunctions.addParameter(function, "int " + pointer, program))
        .map(parameter -> Edit.replace(value, pointer).and(parameter));
  }

  /** {@code 100u} becomes 0, 1, 2, 100 or 50, and a string becomes empty or 0. */
  public static Stream<Edit> shrinkLiteral(Program program) {
    List<Edit> edits = new ArrayList<>();
    for (Node literal : program.nodes(Kind.LITERAL).toList()) {
      for (String simpler : simplerLiterals(literal.text())) {
        if (!literal.startsWith("this") && !simpler.equals(literal.text())) {
          edits.add(Edit.replace(literal, simpler));
        }
      }
    }
    return edits.stream();
  }

  private static List<String> simplerLiterals(String literal) {
    Matcher integer = INTEGER.matcher(literal);
    if (integer.matches()) {
      String digits = integer.group(1);
      return List.of("0", "1", "2", digits, Long.toString(Long.parseLong(digits) / 2));
    }
    return literal.contains("\"") ? List.of("\"\"", "0") : List.of("0", "1");
  }

  /** Whether something that parses as a type, such as a template argument, names a value. */
  static boolean isValue(Node type, Program program) {
    Node name = type.is(Kind.TYPE_ID) ? type.first() : type;
    if (!name.is(Kind.NAMED_TYPE)
        || !name.parent().is(Kind.TYPE_ID)
        || name.startsWith("typename")) {
      return false;
    }
    return program.names().meanings(name.last().last()).stream()
        .anyMatch(entity -> entity.role().isValue() || isNonTypeParameter(entity));
  }

  private static boolean isNonTypeParameter(Entity entity) {
    return entity.role() == Role.TEMPLATE_PARAMETER
        && !entity.first().node().is(Kind.TYPE_PARAMETER);
  }

  private static boolean isAccess(Node node) {
    return node.is(Kind.SUBSCRIPT, Kind.MEMBER, Kind.CALL);
  }

  private static boolean isInBlock(Node node) {
    return node.enclosing(Kind.BLOCK).isPresent();
  }

  /** The expressions whose value is used. */
  private static Stream<Node> values(Program program) {
    return program
        .expressions()
        .filter(value -> !value.parent().is(Kind.EXPRESSION_STATEMENT, Kind.ATTRIBUTE_ITEM))
        .filter(value -> !value.is(Kind.LAMBDA, Kind.EXPANSION));
  }
}
