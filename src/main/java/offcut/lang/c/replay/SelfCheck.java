package offcut.lang.c.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.core.Text;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * Makes a program print what it got and what is right, and exit with 0 only if they agree.
 *
 * @param expected what it prints under the reference
 * @param isHip whether its kernels are HIP's, and not CUDA's
 */
public record SelfCheck(Program program, String expected, double tolerance, boolean isHip) {
  private static final Pattern CONVERSION =
      Pattern.compile("%[-+ #0-9.]*((?:hh?|ll?|[zjtL])?[diufFeEgG])");
  private static final Pattern NUMBER = Pattern.compile("(?<![\\w.])-?\\d+(\\.\\d*)?(e[-+]?\\d+)?");

  /** So much fits in a pipe, and in a report. */
  private static final int LONGEST_OUTPUT = 2000;

  /** A statement that prints one number, and the conversion that prints that. */
  private record Print(Node statement, Node value, String conversion) {}

  /** The check of a program that is taken to print 1. */
  public static Stream<Edit> example(Program program) {
    return new SelfCheck(program, "1\n", 0, false).edits().stream();
  }

  /** The shortest first. */
  public List<Edit> edits() {
    List<Print> prints =
        program
            .nodes(Kind.EXPRESSION_STATEMENT)
            .flatMap(statement -> printIn(statement).stream())
            .toList();
    List<String> numbers = NUMBER.matcher(expected).results().map(MatchResult::group).toList();
    List<Edit> edits = new ArrayList<>();
    if (prints.size() == 1 && numbers.size() == 1) {
      ofValue(prints.get(0), numbers.get(0)).ifPresent(edits::add);
    }
    if (expected.length() <= LONGEST_OUTPUT && tolerance == 0) {
      edits.add(
          Edit.insert(
              program.source().text().length(),
              "\n"
                  + Text.resource(SelfCheck.class, "check.h")
                      .replace("EXPECTED", Literals.quote(expected))));
    }
    return edits;
  }

  private Optional<Print> printIn(Node statement) {
    Node call = statement.first();
    if (call.is(Kind.CALL)
        && call.first().spelling().matches("(std :: )?printf")
        && call.last().children().size() == 2) {
      return Text.find(CONVERSION, call.last().first().text())
          .map(found -> new Print(statement, call.last().last(), "%" + found.group(1)));
    }
    List<Node> operands = new ArrayList<>();
    Node stream = call;
    for (;
        stream.is(Kind.BINARY) && Call.operatorOf(stream).equals("<<");
        stream = stream.first()) {
      operands.add(stream.last());
    }
    operands.removeIf(operand -> operand.is(Kind.LITERAL) || operand.spelling().endsWith("endl"));
    return stream.spelling().matches("(std :: )?cout") && operands.size() == 1
        ? Optional.of(new Print(statement, operands.get(0), ""))
        : Optional.empty();
  }

  private Optional<Edit> ofValue(Print print, String number) {
    String conversion =
        !print.conversion.isEmpty() ? print.conversion : number.matches("-?\\d+") ? "%ld" : "%g";
    boolean isFloating = conversion.matches(".*[fFeEgG]");
    // A variable of its own fixes the type, and has the value computed only once.
    boolean isPlain =
        print.value.is(Kind.NAME, Kind.SUBSCRIPT, Kind.MEMBER)
            || (print.value.is(Kind.UNARY) && print.value.startsWith("*"));
    boolean needsVariable =
        print.conversion.isEmpty() || !isPlain || print.value.find(Kind.CALL).isPresent();
    String value = needsVariable ? CodeEdits.freshName("got", program) : print.value.text();
    String declaration =
        needsVariable ? typeFor(conversion) + " " + value + " = " + print.value.text() + ";\n" : "";
    String report =
        declaration
            + "printf(\"got "
            + conversion
            + ", expected "
            + number
            + "\\n\", "
            + value
            + ");\n";
    Edit header = print.conversion.isEmpty() ? Edit.insert(0, "#include <stdio.h>\n") : Edit.NONE;
    return Literals.differs(value, number, isFloating, tolerance)
        .flatMap(differs -> exiting(print.statement, report, differs))
        .map(header::and);
  }

  private static String typeFor(String conversion) {
    if (conversion.matches(".*[fFeEgG]")) {
      return conversion.contains("L") ? "long double" : "double";
    }
    String size =
        conversion.contains("ll") ? "long long" : conversion.matches(".*[lzjt].") ? "long" : "int";
    return (conversion.endsWith("u") ? "unsigned " : "") + size;
  }

  /**
   * In {@code main} the check returns, and elsewhere on the host it exits. A kernel sets a flag.
   */
  private Optional<Edit> exiting(Node statement, String report, String differs) {
    Optional<FunctionDecl> function = FunctionDecl.around(statement);
    Optional<Node> main =
        program
            .functions()
            .filter(FunctionDecl::isMain)
            .flatMap(it -> it.body().stream())
            .findFirst();
    if (function.isEmpty() || main.isEmpty()) {
      return Optional.empty();
    }
    UnaryOperator<String> inPlace =
        text -> statement.parent().is(Kind.BLOCK) ? text : "{" + text + "}";
    if (function.get().isMain()) {
      return Optional.of(
          Edit.replace(statement, inPlace.apply(report + "return " + differs + ";")));
    }
    if (function.get().declaration().attributes("global", "device").isEmpty()) {
      return Optional.of(
          Edit.insert(0, "#include <stdlib.h>\n")
              .and(Edit.replace(statement, inPlace.apply(report + "exit(" + differs + ");"))));
    }
    String flag = CodeEdits.freshName("wrong", program);
    String runtime = isHip ? "hip" : "cuda";
    // The copy waits for the kernel, as a last call to synchronise did.
    Node last = main.get().last();
    Span end =
        last.word(0).endsWith("DeviceSynchronize")
            ? last
            : Span.of(main.get().end() - 1, main.get().end() - 1);
    return Optional.of(
        CodeEdits.declareBefore(statement, "__device__ int " + flag + ";\n")
            .and(Edit.replace(statement, inPlace.apply(report + flag + " = " + differs + ";")))
            .and(
                Edit.replace(
                    end,
                    "int status = 1;\n"
                        + runtime
                        + "MemcpyFromSymbol(&status, "
                        + (isHip ? "HIP_SYMBOL(" + flag + ")" : flag)
                        + ", 4);\nreturn status;\n")));
  }
}
