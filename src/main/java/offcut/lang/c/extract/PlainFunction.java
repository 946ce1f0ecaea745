package offcut.lang.c.extract;

import java.util.List;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * A function or lambda, rewritten so that it needs no other declaration of its program.
 *
 * @param heading the directives and attributes before it, which say how it is compiled
 * @param parameters those of its own that it uses, its captures, and all else that it reads or
 *     writes
 * @param arguments the names of those
 */
record PlainFunction(
    List<String> prototypes,
    String heading,
    String name,
    String parameters,
    String arguments,
    String body) {
  private static final Pattern INLINING =
      Pattern.compile("\\b_*(always_inline|noinline|optnone|flatten)_*\\b");

  static PlainFunction of(FunctionDecl function, PlainTypes types) {
    Externals externals = new Externals();
    Variables variables = new Variables(types, externals);
    PlainStatements statements =
        new PlainStatements(types, variables, new PlainExpressions(types, variables, externals));
    String stem =
        function
            .name()
            .map(name -> name.last().word(0))
            .filter(name -> !name.matches("operator|~|main"))
            .orElse("body");
    String name = externals.name(function, stem);
    String body = statements.of(function.body().orElseThrow());
    StringBuilder heading = new StringBuilder();
    for (Node child : function.node().children()) {
      if (child.is(Kind.DIRECTIVE)) {
        heading.append(child.text().strip()).append('\n');
      } else if (child.is(Kind.ATTRIBUTE)) {
        Text.find(INLINING, child.text())
            .ifPresent(found -> heading.append("__attribute__((" + found.group(1) + ")) "));
      }
    }
    return new PlainFunction(
        externals.prototypes(),
        heading.toString(),
        name,
        externals.parameterList(),
        externals.argumentList(),
        body);
  }

  /** Its definition, with other attributes or directives before it. */
  String definition(String before) {
    return before + heading + "void " + name + "(" + parameters + ") " + body;
  }

  String call() {
    return name + "(" + arguments + ");\n";
  }
}
