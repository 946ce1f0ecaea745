package offcut.lang.c.passes.rewrite;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.api.Pass;
import offcut.lang.c.analysis.OffloadModel;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * Cuts a library's dispatch out from between a lambda and the device. {@code forall(n, [=](int i)
 * {...});} becomes the lambda, and a bare target region or kernel that calls it. Its arguments are
 * read through pointers, so that the optimiser knows nothing of them.
 */
public final class LiftLambda implements Pass<Program> {
  public static final String NAME = "lift-lambda";

  @Override
  public Stream<Edit> edits(Program program) {
    // The result is for compiling only: it passes pointers that point nowhere.
    if (program.constraints().runs() || program.nodes(Kind.LAMBDA).findAny().isEmpty()) {
      return Stream.empty();
    }
    Set<OffloadModel> models = OffloadModel.of(program);
    String name = CodeEdits.freshName("lifted", program);
    return program
        .nodes(Kind.EXPRESSION_STATEMENT)
        .filter(
            statement ->
                !program.source().isLibrary(statement)
                    && statement.first().is(Kind.CALL)
                    && statement.enclosing(Kind.LAMBDA, Kind.DIRECTED).isEmpty())
        .filter(statement -> statement.first().last().has(Kind.LAMBDA))
        .flatMap(statement -> models.stream().map(model -> lift(statement, model, name, program)));
  }

  private static Edit lift(Node statement, OffloadModel model, String name, Program program) {
    String kernel = name + "_" + program.source().origin(statement.start()) % 1_000_000;
    String blocks =
        statement.first().last().children(Kind.LAMBDA).stream()
            .map(lambda -> block(lambda, model, name, kernel))
            .collect(joining());
    Edit lifted = Edit.replace(statement, "{" + blocks + "}");
    String launcher =
        "template <class F, class... A> __attribute__((global)) void "
            + kernel
            + "(F f, A *...a) { f(*a...); }\n";
    return model == OffloadModel.KERNELS
        ? lifted.and(CodeEdits.declareBefore(statement, launcher))
        : lifted;
  }

  private static String block(Node lambda, OffloadModel model, String name, String kernel) {
    List<String> types =
        FunctionDecl.of(lambda).orElseThrow().parameters().stream()
            .map(LiftLambda::typeOf)
            .toList();
    StringBuilder out = new StringBuilder("{ auto " + name + " = " + lambda.text() + ";\n");
    if (model == OffloadModel.KERNELS) {
      // To take its address instantiates a kernel, and needs nothing of the runtime's.
      return out
          + "(void)&"
          + kernel
          + "<decltype("
          + name
          + ")"
          + types.stream().map(", "::concat).collect(joining())
          + ">; }";
    }
    List<String> arguments = new ArrayList<>();
    for (String type : types) {
      String pointer = "*" + name + "_" + arguments.size();
      out.append(type).append(' ').append(pointer).append(";\n");
      arguments.add(pointer);
    }
    out.append(model == OffloadModel.OPENMP ? "#pragma omp target\n" : "#pragma acc serial\n");
    return out + name + "(" + String.join(", ", arguments) + "); }";
  }

  private static String typeOf(Node parameter) {
    String type =
        new Declaration(parameter)
            .type()
            .map(Node::text)
            .filter(it -> !it.equals("auto"))
            .orElse("int");
    return type
        + (parameter.items(Kind.DECLARATOR).stream().anyMatch(it -> it.startsWith("*"))
            ? " *"
            : "");
  }
}
