package offcut.lang.c.replay;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.core.Text;
import offcut.lang.api.ProgramRuns;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * Makes a program print what it got and what is right, and exit with 0 only if they agree. Each
 * statement that prints is tried alone in a plain format, which shows its first wrong values
 * whatever its own format was. The check then takes its place.
 *
 * @param isHip whether its kernels are HIP's, and not CUDA's
 */
public record SelfCheck(Program program, ProgramRuns runs, boolean isHip) {
  /** So much fits in a pipe, and in a report. */
  private static final int LONGEST_OUTPUT = 2000;

  private static final int MOST_PRINTS = 6;
  private static final String SEPARATOR = "\t";

  /** For the list of passes: each statement that prints, in the form in which it is tried. */
  public static Stream<Edit> probes(Program program) {
    List<Print> prints = Print.in(program);
    return prints.stream().map(print -> probe(print, prints, false));
  }

  private static Edit probe(Print print, List<Print> all, boolean isExact) {
    List<String> texts = Lists.transform(print.values(), value -> "(" + value.node().text() + ")");
    return Edit.replace(print.statement(), "{" + print.saying(texts, SEPARATOR, "", isExact) + "}")
        .and(withoutOthers(print, all));
  }

  private static Edit withoutOthers(Print print, List<Print> all) {
    return Removal.of(all.stream().filter(other -> !other.equals(print)).map(Print::statement));
  }

  /** The shortest first. */
  public List<Edit> edits(String expected) throws InterruptedException {
    List<Print> prints = Print.in(program);
    List<Edit> edits = new ArrayList<>();
    for (Print print : Iterables.limit(prints, MOST_PRINTS)) {
      // A real number gets all its digits only if the usual six do not show the failure.
      boolean mayBeReal = print.isStream() || print.values().stream().anyMatch(Print.Value::isReal);
      for (boolean isExact : mayBeReal ? List.of(false, true) : List.of(false)) {
        runs.firstWrongLine(program.source().apply(probe(print, prints, isExact)))
            .flatMap(wrong -> ofValues(print, wrong, isExact))
            .ifPresent(check -> edits.add(check.and(withoutOthers(print, prints))));
      }
      String unexpected =
          new Print(print.statement(), List.of(), print.isStream())
              .saying(List.of(), "", "here, expected not to", false);
      if (expected.isEmpty() || prints.size() > 1) {
        exiting(print.statement(), "", unexpected, "1")
            .ifPresent(check -> edits.add(check.and(withoutOthers(print, prints))));
      }
    }
    if (expected.length() <= LONGEST_OUTPUT && runs.tolerance() == 0) {
      String comparison =
          Text.resource(SelfCheck.class, "check.h").replace("EXPECTED", Literals.quote(expected));
      edits.add(Edit.insert(program.source().text().length(), "\n" + comparison));
    }
    return edits;
  }

  private Optional<Edit> ofValues(Print print, ProgramRuns.WrongLine wrong, boolean isExact) {
    List<String> right =
        Splitter.on(SEPARATOR).splitToList(wrong.expected().replaceFirst("^got ", ""));
    if (right.size() != print.values().size()) {
      return Optional.empty();
    }
    StringBuilder declarations = new StringBuilder();
    List<String> names = new ArrayList<>();
    List<String> conditions = new ArrayList<>();
    for (Print.Value value : print.values()) {
      String name =
          value.isPlain()
              ? value.node().text()
              : CodeEdits.freshName(
                  right.size() == 1 ? "got" : "got" + (char) ('A' + names.size()), program);
      if (!value.isPlain()) {
        declarations.append(value.type() + " " + name + " = " + value.node().text() + ";\n");
      }
      differs(value, name, right.get(names.size()), isExact).ifPresent(conditions::add);
      names.add(name);
    }
    String report =
        declarations + print.saying(names, " ", ", expected " + String.join(" ", right), isExact);
    // A statement in a loop is checked the first time that it goes wrong.
    String counter = CodeEdits.freshName("times", program);
    String guard =
        wrong.index() == 0
            ? ""
            : "static int " + counter + ";\nif (++" + counter + " == " + (wrong.index() + 1) + ")";
    return conditions.isEmpty()
        ? Optional.empty()
        : exiting(print.statement(), guard, report, String.join(" || ", conditions));
  }

  private Optional<String> differs(Print.Value value, String name, String right, boolean isExact) {
    if (value.conversion().equals("%s")) {
      return Optional.of("__builtin_strcmp(" + name + ", " + Literals.quote(right) + ") != 0");
    }
    boolean isReal = value.isReal() || !right.matches("-?\\d+");
    // Beyond the largest long, an integer constant needs a suffix.
    String literal = right.matches("\\d{19,}") ? right + "u" : right;
    return Literals.differs(name, right, isReal && !isExact, runs.tolerance())
        .map(it -> it.replace("!= " + right, "!= " + literal));
  }

  /**
   * In {@code main} the check returns, and elsewhere on the host it exits. A kernel sets a flag.
   */
  private Optional<Edit> exiting(Node statement, String guard, String report, String differs) {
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
        text -> {
          String guarded = guard.isEmpty() ? text : guard + " {" + text + "}";
          return statement.parent().is(Kind.BLOCK) ? guarded : "{" + guarded + "}";
        };
    if (function.get().isMain() && statement.enclosing(Kind.DIRECTED).isEmpty()) {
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
