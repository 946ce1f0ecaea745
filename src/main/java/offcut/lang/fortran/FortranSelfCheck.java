package offcut.lang.fortran;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.lang.api.ProgramRuns;
import offcut.lang.fortran.passes.Change;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.lower.Brackets;

/**
 * Makes a program print what it got and what is right, and stop with 1 unless they agree. Each
 * output statement is tried alone in list-directed form, which shows its first wrong values.
 *
 * <pre>
 * print *, 'got', s, ', expected 42'
 * if (s /= 42) stop 1
 * </pre>
 */
record FortranSelfCheck(FortranFile file, ProgramRuns runs) {
  private static final int MOST_PRINTS = 6;

  /** A longer array is checked by its sum. */
  private static final int MOST_ELEMENTS = 16;

  /** Five digits, as for C. */
  private static final double PRECISION = 1e-5;

  /** An output statement: the condition of its logical IF, and its items that are not literals. */
  private record Print(Statement statement, String condition, List<String> items) {}

  /** The shortest first. */
  List<Source> sources() throws InterruptedException {
    List<Print> prints =
        file.statements().stream().flatMap(statement -> printIn(statement).stream()).toList();
    List<Source> sources = new ArrayList<>();
    for (Print print : Iterables.limit(prints, MOST_PRINTS)) {
      addCheck(print, prints, sources);
      sources.add(
          replacing(print, prints, List.of("print *, 'got here, expected not to'", "stop 1")));
    }
    return sources;
  }

  private static Optional<Print> printIn(Statement statement) {
    int start =
        statement.is("logicalIf")
            ? statement.body().child("action").orElseThrow().first()
            : statement.body().first();
    List<String> tokens = statement.tokens();
    String rest =
        String.join(" ", tokens.subList(Math.min(start + 1, tokens.size()), tokens.size()));
    List<String> list;
    if (statement.word(start).equals("print") && !rest.startsWith("=")) {
      list = Brackets.split(withoutStrings(rest), ',').stream().skip(1).toList();
    } else if (statement.word(start).equals("write")
        && rest.matches("(?i)\\( (unit = )?(\\*|6|output_unit) .*")) {
      String text = withoutStrings(rest);
      list = Brackets.split(text.substring(Brackets.endOf(text, 0)), ',');
    } else {
      return Optional.empty();
    }
    // An implied loop is a value only inside an array constructor.
    List<String> items =
        list.stream()
            .filter(item -> !item.isEmpty() && !item.contains("''"))
            .map(item -> item.matches("\\(.* , \\w+ = .*\\)") ? "[" + item + "]" : item)
            .toList();
    return Optional.of(
        new Print(
            statement, String.join(" ", tokens.subList(statement.body().first(), start)), items));
  }

  private static String withoutStrings(String text) {
    return text.replaceAll("'[^']*'|\"[^\"]*\"", "''");
  }

  private void addCheck(Print print, List<Print> all, List<Source> sources)
      throws InterruptedException {
    String probe = "print *, 'got', " + String.join(", '|', ", print.items);
    Optional<ProgramRuns.WrongLine> wrong =
        print.items.isEmpty()
            ? Optional.empty()
            : runs.firstWrongLine(replacing(print, all, List.of(probe)));
    List<String> right =
        wrong
            .map(
                line ->
                    Splitter.on('|')
                        .trimResults()
                        .splitToList(line.expected().replaceFirst("^ *got", "")))
            .orElse(List.of());
    if (wrong.isEmpty() || right.size() != print.items.size()) {
      return;
    }
    List<List<String>> values =
        Lists.transform(right, text -> Splitter.on(' ').omitEmptyStrings().splitToList(text));
    if (values.stream().anyMatch(elements -> elements.size() > MOST_ELEMENTS)) {
      List<String> sums =
          Streams.zip(
                  print.items.stream(),
                  values.stream(),
                  (item, elements) -> elements.size() > MOST_ELEMENTS ? "sum(" + item + ")" : item)
              .toList();
      addCheck(new Print(print.statement, print.condition, sums), all, sources);
      return;
    }
    String expected =
        values.stream()
            .flatMap(List::stream)
            .map(FortranSelfCheck::shortened)
            .collect(joining(" "));
    // A real number must be the very same only if five digits do not show the failure.
    for (double precision :
        expected.contains(".") && runs.tolerance() == 0
            ? List.of(PRECISION, 0.0)
            : List.of(Math.max(PRECISION, runs.tolerance()))) {
      String differs =
          Streams.zip(
                  print.items.stream(),
                  values.stream(),
                  (item, elements) -> differs(item, elements, precision))
              .collect(joining(" .or. "));
      List<String> check =
          Lists.newArrayList(
              "print *, 'got', "
                  + String.join(", ", print.items)
                  + ", ', expected "
                  + expected
                  + "'",
              "if (" + differs + ") stop 1");
      if (aroundOf(print.statement).stream().anyMatch(outer -> outer.head().keyword().equals("do"))
          || wrong.get().index() > 0) {
        // A statement in a loop is checked the first time that it goes wrong.
        check.addAll(
            0,
            List.of(
                "block",
                "integer :: times = 0",
                "times = times + 1",
                "if (times == " + (wrong.get().index() + 1) + ") then"));
        check.addAll(List.of("end if", "end block"));
      }
      sources.add(replacing(print, all, check));
    }
  }

  private List<Construct> aroundOf(Statement statement) {
    List<Construct> around = new ArrayList<>();
    for (Optional<Construct> outer = file.parentOf(file.constructOf(statement));
        outer.isPresent();
        outer = file.parentOf(outer.get())) {
      around.add(outer.get());
    }
    return around;
  }

  private static String shortened(String value) {
    return value.replaceFirst("(\\.\\d+?)0+(?=E|$)", "$1");
  }

  private static String differs(String item, List<String> elements, double precision) {
    String value = item.matches("[\\w %]+( \\(.*\\))?|\\[.*|sum\\(.*") ? item : "(" + item + ")";
    List<String> literals = Lists.transform(elements, FortranSelfCheck::literalOf);
    String right = literals.size() == 1 ? literals.get(0) : "[" + String.join(", ", literals) + "]";
    double largest =
        elements.stream()
            .map(Doubles::tryParse)
            .filter(Objects::nonNull)
            .mapToDouble(Math::abs)
            .max()
            .orElse(0);
    boolean isReal = elements.stream().anyMatch(element -> element.contains(".")) && precision > 0;
    String condition =
        isReal
            ? String.format(
                Locale.ROOT, ".not. abs(%s - (%s)) <= %.1e", value, right, precision * largest)
            : right.matches(".*(true|false).*")
                ? "(" + value + " .neqv. " + right + ")"
                : value + " /= " + right;
    return literals.size() == 1 && !item.startsWith("[") ? condition : "any(" + condition + ")";
  }

  /** A number with more digits than the default kind holds is of the double or the long kind. */
  private static String literalOf(String printed) {
    String value = shortened(printed);
    if (printed.matches("[TF]")) {
      return printed.equals("T") ? ".true." : ".false.";
    } else if (printed.matches("-?\\d{10,}")) {
      return printed + "_8";
    }
    return !printed.matches(".*\\.\\d{11,}.*|-?\\d{6,}\\.\\d{6,}")
        ? value
        : value.contains("E") ? value.replace("E", "d") : value + "d0";
  }

  /** The program with these statements in place of one that prints, and without the others. */
  private Source replacing(Print print, List<Print> all, List<String> statements) {
    List<String> lines = new ArrayList<>(statements);
    if (!print.condition.isEmpty()) {
      lines.add(0, print.condition + " then");
      lines.add("end if");
    }
    String text = lines.stream().map(line -> file.form().lines("", line)).collect(joining());
    Change others = new Change(file);
    all.stream()
        .map(Print::statement)
        .filter(other -> !other.equals(print.statement))
        .forEach(others::delete);
    return file.source().apply(Edit.replace(print.statement, text).and(others.edit()));
  }
}
