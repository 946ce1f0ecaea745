package offcut.lang.c.replay;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * A statement that prints, with {@code printf} or a stream, and the values that it prints.
 *
 * @param values those that are numbers or strings; none if it prints only a fixed text
 */
record Print(Node statement, List<Value> values, boolean isStream) {
  private static final Pattern CONVERSION =
      Pattern.compile("%([-+ #'0-9.*]*)(hh?|ll?|[zjtL])?([a-zA-Z%])");
  private static final Pattern MANIPULATOR =
      Pattern.compile(
          "(std :: )?(endl|flush|fixed|scientific|hex|dec|oct|left|right|boolalpha|show\\w+|set(w|precision|fill) \\(.*)");

  /** An expression, and the conversion that prints it plainly. A stream needs none. */
  record Value(Node node, String conversion) {
    boolean isReal() {
      return conversion.endsWith("g");
    }

    /** The type of a variable that can hold it. */
    String type() {
      String size =
          conversion.contains("ll")
              ? "long long"
              : conversion.matches(".*[lzjt].") ? "long" : "int";
      return switch (conversion.replaceFirst(".*(.)", "$1")) {
        case "" -> "auto";
        case "s" -> "const char *";
        case "g" -> conversion.contains("L") ? "long double" : "double";
        case "u" -> "unsigned " + size;
        default -> size;
      };
    }

    /** Whether it can be evaluated a second time, and has the type that is printed. */
    boolean isPlain() {
      return (node.is(Kind.NAME, Kind.SUBSCRIPT, Kind.MEMBER) || node.startsWith("*"))
          && !conversion.contains("h")
          && node.subtree()
              .noneMatch(
                  part ->
                      part.is(Kind.CALL, Kind.POSTFIX, Kind.ASSIGNMENT, Kind.BINARY)
                          && !part.parent().is(Kind.INDEX));
    }
  }

  static List<Print> in(Program program) {
    return program
        .ownCode()
        .nodes(Kind.EXPRESSION_STATEMENT)
        .flatMap(statement -> of(statement).stream())
        .toList();
  }

  private static Optional<Print> of(Node statement) {
    Node call = statement.first();
    if (call.is(Kind.CALL)
        && call.first().spelling().matches("(std :: |__builtin_)?(f?printf|puts)")) {
      List<Node> arguments = call.last().children();
      int format = call.first().spelling().endsWith("fprintf") ? 1 : 0;
      boolean isOfOutput =
          arguments.size() > format && (format == 0 || arguments.get(0).startsWith("stdout"));
      return Optional.of(statement)
          .filter(any -> isOfOutput)
          .map(
              any ->
                  new Print(
                      statement,
                      valuesOf(
                          arguments.get(format), arguments.subList(format + 1, arguments.size())),
                      false));
    }
    List<Value> operands = new ArrayList<>();
    Node stream = call;
    for (;
        stream.is(Kind.BINARY) && Call.operatorOf(stream).equals("<<");
        stream = stream.first()) {
      if (!stream.last().is(Kind.LITERAL)
          && !MANIPULATOR.matcher(stream.last().spelling()).matches()) {
        operands.add(0, new Value(stream.last(), ""));
      }
    }
    return stream.spelling().matches("(std :: )?cout")
        ? Optional.of(new Print(statement, operands, true))
        : Optional.empty();
  }

  private static List<Value> valuesOf(Node format, List<Node> arguments) {
    if (!format.is(Kind.LITERAL)) {
      return List.of(new Value(format, "%s"));
    }
    // A macro of <inttypes.h> stands between two pieces of the format.
    String text =
        format
            .text()
            .replaceAll("\"\\s*PRI(\\w)(?:64|MAX|PTR)\\s*\"?", "l$1")
            .replaceAll("\"\\s*PRI(\\w)\\w+\\s*\"?", "$1");
    List<Value> values = new ArrayList<>();
    int next = 0;
    for (MatchResult found :
        CONVERSION.matcher(text).results().filter(it -> !it.group(3).equals("%")).toList()) {
      next += CharMatcher.is('*').countIn(found.group(1));
      String length = found.group(2) == null ? "" : found.group(2);
      String letter =
          found
              .group(3)
              .replaceAll("[fFeEGaA]", "g")
              .replaceAll("[xXo]", "u")
              .replaceAll("[ic]", "d");
      if (next < arguments.size()
          && letter.matches("[dugs]")
          && !arguments.get(next).is(Kind.LITERAL)) {
        values.add(
            new Value(
                arguments.get(next),
                "%" + (letter.equals("g") && length.equals("l") ? "" : length) + letter));
      }
      next++;
    }
    return values;
  }

  /**
   * A statement that prints "got", the values, and then a fixed text.
   *
   * @param texts an expression for each value
   * @param isExact whether real numbers get all their digits
   */
  String saying(List<String> texts, String separator, String ending, boolean isExact) {
    if (isStream) {
      String operands =
          texts.stream()
              .map(text -> " << " + text)
              .collect(joining(" << " + Literals.quote(separator)));
      return (isExact ? "std::cout.precision(17);\n" : "")
          + "std::cout << \"got \""
          + operands
          + " << "
          + Literals.quote(ending + "\n")
          + ";\n";
    }
    String format =
        values.stream()
            .map(
                value ->
                    isExact && value.isReal()
                        ? value.conversion.replace("%", "%.17")
                        : value.conversion)
            .collect(joining(separator));
    return "printf("
        + Literals.quote("got " + format + ending.replace("%", "%%") + "\n")
        + texts.stream().map(", "::concat).collect(joining())
        + ");\n";
  }
}
