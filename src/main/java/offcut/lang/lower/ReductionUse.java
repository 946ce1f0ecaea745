package offcut.lang.lower;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Defect;
import offcut.core.Finding;
import offcut.toolchain.message.SourceLine;

/**
 * Finds a loop that does more with a reduction variable than combine values into it. Each thread
 * has a partial result there, so what such a loop computes depends on how it is shared out:
 *
 * <pre>
 * reduction(+ : sum)    sum = 9;    a[i] = sum;    sum *= 2;
 * </pre>
 */
public final class ReductionUse {
  /**
   * A simple statement or a condition of the loop's body.
   *
   * @param isCall whether it is only a call, which may update the variable by reference
   * @param isConditional whether it runs only under a condition
   */
  public record Statement(
      List<String> tokens,
      SourceLine line,
      boolean isCondition,
      boolean isCall,
      boolean isConditional) {}

  private ReductionUse() {}

  public static List<Finding> misuses(Directive loop, List<Statement> body) {
    List<Finding> findings = new ArrayList<>();
    for (Directive.Clause clause : loop.clauses("reduction").toList()) {
      String operator = String.join(",", clause.modifiers()).replaceFirst("^(task|default),", "");
      if (!operator.matches("[-+*&|^]+|max|min|i(and|e?or)|\\.\\w+\\.")) {
        continue;
      }
      for (String name : Lists.transform(clause.items(), Directive::variableOf)) {
        for (Statement statement : body) {
          misuse(name, operator, statement)
              .map(
                  what ->
                      new Finding(
                          Defect.REDUCTION,
                          what,
                          name,
                          statement.line.file(),
                          statement.line.line()))
              .ifPresent(findings::add);
        }
      }
    }
    return findings;
  }

  private static Optional<String> misuse(String name, String operator, Statement statement) {
    String text = " " + String.join(" ", statement.tokens) + " ";
    String variable = "(?<![.>%] )(?<= )" + Pattern.quote(name) + "(?= )";
    Predicate<String> namesIt = Pattern.compile(variable).asPredicate();
    if (statement.isCall || !namesIt.test(text)) {
      return Optional.empty();
    }
    // Setting a flag or a new maximum twice does no harm, so those may be tested and assigned.
    boolean accumulates = operator.matches("[-+*^]|ieor|\\.n?eqv\\.");
    Matcher update =
        Pattern.compile(
                variable
                    + "(?: [(\\[].*?[)\\]]| [.%] \\w+)* ([-+*/%&|^]?=|\\+\\+|--) (.*)|(\\+\\+|--) "
                    + variable)
            .matcher(text);
    if (!update.find()) {
      return Optional.of("the loop reads a partial result")
          .filter(any -> (accumulates || !statement.isCondition) && !text.contains("& " + name));
    }
    if (accumulates && text.substring(0, update.start()).matches(".*[\\w\\])] (=|\\[) $")) {
      return Optional.of("the loop reads a partial result");
    }
    String assignment =
        update.group(1) == null ? "+=" : update.group(1).replaceFirst("\\+\\+|--", "+=");
    String value = update.group(2) == null ? "" : " " + update.group(2);
    if (assignment.equals("=") && !namesIt.test(value)) {
      return Optional.of("the loop overwrites it, where it should combine values into it")
          .filter(any -> accumulates || !statement.isConditional);
    }
    if (accumulates && !assignment.equals("=") && namesIt.test(value)) {
      return Optional.of("the loop reads a partial result");
    }
    String others = operator.matches("[-+]") ? "[*/%]" : operator.equals("*") ? "[-+]" : "(?!)";
    boolean mixes =
        assignment.matches(others + "=")
            || (assignment.equals("=")
                && Pattern.compile(others + " " + variable + "|" + variable + " " + others + " ")
                    .matcher(value)
                    .find());
    return Optional.of("the loop updates it with another operator than the clause's")
        .filter(any -> mixes);
  }
}
