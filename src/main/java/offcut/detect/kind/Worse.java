package offcut.detect.kind;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import offcut.core.Oracle;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.oracle.Failure;
import offcut.oracle.FailureKind;
import offcut.oracle.FirstRun;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.Signature;

/**
 * A compile succeeds, and one of its figures is clearly worse than a reference's. One script runs
 * both builds and compares them, in offcut's tests as in {@code repro.sh}.
 */
public record Worse(String name) implements FailureKind {
  public static final String SCRIPT = "offcut-worse.pl";

  // Each stage asks for less of a noisy figure than the one before, which may have passed by luck.
  private static final double MARGIN_OF_CUTS = 2;
  private static final double MARGIN_OF_PASSES = 1.7;
  private static final double MARGIN_OF_TIDYING = 1.3;

  private static final Pattern FIGURES =
      Pattern.compile(
          "(?m)^([\\w-]+)(?: of (.*))?: ([\\d.]+), against ([\\d.]+) under the reference\\.( That is worse)?");
  private static final Supplier<Map<String, String>> HELPERS =
      Suppliers.memoize(() -> Map.of(SCRIPT, Text.resource(Worse.class, SCRIPT)));

  /** What one run of the script has measured. The kernel is empty for time and memory. */
  public record Figures(String measure, String kernel, double value, double reference) {
    public static Optional<Figures> in(String output) {
      return Text.find(FIGURES, output)
          .map(
              found ->
                  new Figures(
                      found.group(1),
                      Strings.nullToEmpty(found.group(2)),
                      Double.parseDouble(found.group(3)),
                      Double.parseDouble(found.group(4))));
    }

    /** For example "spills of fluxes: 55, against 25 under the reference". */
    public String describe() {
      String unit =
          Map.of("time", " s", "memory", " MB", "stack", " bytes", "code-size", " bytes")
              .getOrDefault(measure, "");
      return measure
          + (kernel.isEmpty() ? "" : " of " + kernel)
          + ": "
          + plain(value)
          + unit
          + ", against "
          + plain(reference)
          + unit
          + " under the reference";
    }
  }

  public static String plain(double number) {
    return BigDecimal.valueOf(number)
        .setScale(2, RoundingMode.DOWN)
        .stripTrailingZeros()
        .toPlainString();
  }

  /** A test that measures both builds to their ends, and shows any gap. */
  public static InterestingnessTest measuring(
      InterestingnessTest test, String measure, String kernel) {
    return test.expecting(failure(new Signature.Gap(measure, kernel, 0, 0)), test.timeout());
  }

  /** The figures of a source, if its test is one of a gap and both builds get through. */
  public static Optional<Figures> figuresOf(InterestingnessTest test, Source source, Runner runner)
      throws InterruptedException {
    return test.failure().signature() instanceof Signature.Gap gap
        ? Figures.in(measuring(test, gap.measure(), gap.kernel()).observe(source, runner).output())
        : Optional.empty();
  }

  public static Failure failure(Signature.Gap gap) {
    return new Failure(FailureKindTable.named("worse"), new Diagnosis(gap));
  }

  /** No run shows it by itself: the user asks for it with {@code --worse}. */
  @Override
  public Optional<Diagnosis> detect(FirstRun run) {
    return Optional.empty();
  }

  @Override
  public boolean isShownBy(Observation observed, Diagnosis original) {
    return Text.find(FIGURES, observed.output())
        .filter(found -> found.group(5) != null)
        .isPresent();
  }

  @Override
  public Optional<List<String>> comparison(InterestingnessTest test, String fileName) {
    Signature.Gap gap = (Signature.Gap) test.failure().signature();
    return Optional.of(
        against(test, fileName, shellLine(gap, test.command().orElseThrow(), fileName)));
  }

  /** The script's command line for a test's reference and this shell line. */
  static List<String> against(InterestingnessTest test, String fileName, String build) {
    Signature.Gap gap = (Signature.Gap) test.failure().signature();
    return line(gap, shellLine(gap, test.reference().orElseThrow().command(), fileName), build);
  }

  /** The script's command line. The reference is a shell line, or its figure. */
  public static List<String> line(Signature.Gap gap, String reference, String build) {
    return List.of(
        "perl",
        SCRIPT,
        gap.measure(),
        gap.kernel(),
        plain(gap.ratio()),
        plain(gap.difference()),
        reference,
        build);
  }

  /** The form of a build from which the script can read a gap's figure. */
  public static Command measurable(Signature.Gap gap, Command command) {
    return gap.isOfCompile() ? command : FamilyTable.showingKernels(command);
  }

  private static String shellLine(Signature.Gap gap, Command command, String fileName) {
    return measurable(gap, command).lines(fileName).stream()
        .map(ShellWords::join)
        .collect(joining(" && "));
  }

  @Override
  public Map<String, String> helpers() {
    return HELPERS.get();
  }

  @Override
  public List<Oracle> ownShortcuts(InterestingnessTest test, Compiler compiler, Runner runner)
      throws InterruptedException {
    return GapShortcuts.of(widened(test, MARGIN_OF_PASSES), compiler, runner);
  }

  @Override
  public InterestingnessTest forCuts(InterestingnessTest test) {
    return widened(test, MARGIN_OF_CUTS);
  }

  @Override
  public Optional<InterestingnessTest> forTidying(InterestingnessTest test) {
    return Optional.of(widened(test, MARGIN_OF_TIDYING)).filter(wider -> !wider.equals(test));
  }

  /**
   * The test for a gap in time or memory that is larger by a factor. Other figures have no noise.
   */
  private static InterestingnessTest widened(InterestingnessTest test, double factor) {
    Signature.Gap gap = (Signature.Gap) test.failure().signature();
    // The usual ratio is half of the original's, so twice that could not be had.
    double ratio = 1 + (gap.ratio() - 1) * Math.cbrt(factor);
    Signature.Gap wider =
        new Signature.Gap(gap.measure(), gap.kernel(), ratio, gap.difference() * factor);
    return gap.isOfCompile() ? test.expecting(failure(wider), test.timeout()) : test;
  }
}
