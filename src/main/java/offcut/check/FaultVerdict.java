package offcut.check;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import offcut.store.format.VerdictJson;

/**
 * Whose bug a failure is.
 *
 * @param cause the reason, as a clause with no full stop
 * @param lines first the one at fault
 * @param advice what to do about it, in whole sentences; may be empty
 * @param tolerance for rounding, the {@code --tolerance} under which the builds agree
 */
public record FaultVerdict(
    Fault fault,
    String cause,
    List<Quote> lines,
    String advice,
    Optional<Double> tolerance,
    List<Check> checks) {
  /** The values of {@code fault} in {@code report.json}. */
  public enum Fault {
    COMPILER("the compiler's fault"),
    PROGRAM("the program's fault"),
    ROUNDING("rounding"),
    UNKNOWN("unknown");

    private final String phrase;

    Fault(String phrase) {
      this.phrase = phrase;
    }

    public String word() {
      return Ascii.toLowerCase(name());
    }

    /** Whether a report of it may go to a compiler's tracker. */
    public boolean mayBeCompilers() {
      return this == COMPILER || this == UNKNOWN;
    }
  }

  /** A line of the user's, with its text. */
  public record Quote(String file, int line, String text) {}

  /** One kind of check, and why it could not be run to its end if it could not. */
  public record Check(String name, Optional<String> obstacle) {}

  public FaultVerdict(Fault fault, String cause, List<Check> checks) {
    this(fault, cause, List.of(), "", Optional.empty(), checks);
  }

  public static FaultVerdict unknown(String cause) {
    return new FaultVerdict(Fault.UNKNOWN, cause, List.of());
  }

  /** For example "the program's fault. A data race (`sum`): nothing orders two writes." */
  public String sentence() {
    return fault.phrase + ". " + Ascii.toUpperCase(cause.charAt(0)) + cause.substring(1) + ".";
  }

  /** The user's lines, each with its place. */
  public String listing() {
    return lines.stream()
        .map(quote -> quote.file + ":" + quote.line + ": " + quote.text)
        .collect(joining("\n"));
  }

  /** What the terminal shows. */
  public String text() {
    return ("Verdict: " + sentence() + "\n" + (lines.isEmpty() ? "" : listing().indent(2)) + advice)
        .strip();
  }

  /** The same with other names for its files. */
  public FaultVerdict renaming(UnaryOperator<String> files) {
    List<Quote> renamed =
        lines.stream()
            .map(quote -> new Quote(files.apply(quote.file), quote.line, quote.text))
            .toList();
    return new FaultVerdict(fault, cause, renamed, advice, tolerance, checks);
  }

  public VerdictJson toJson() {
    Optional<Quote> first = lines.stream().findFirst();
    return new VerdictJson(
        fault.word(),
        cause,
        first.map(Quote::file),
        first.map(Quote::line),
        lines.stream()
            .map(quote -> new VerdictJson.Line(quote.file, quote.line, quote.text))
            .toList(),
        advice,
        tolerance,
        checks.stream()
            .map(
                check ->
                    new VerdictJson.Check(
                        check.name, check.obstacle.isEmpty(), check.obstacle.orElse("")))
            .toList());
  }

  public static FaultVerdict of(VerdictJson json) {
    return new FaultVerdict(
        Fault.valueOf(Ascii.toUpperCase(json.fault())),
        json.cause(),
        json.lines().stream()
            .map(line -> new Quote(line.file(), line.line(), line.text()))
            .toList(),
        json.advice(),
        json.tolerance(),
        json.checks().stream()
            .map(
                check ->
                    new Check(
                        check.name(), Optional.of(check.reason()).filter(any -> !check.ran())))
            .toList());
  }
}
