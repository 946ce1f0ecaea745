package offcut.experiment;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import offcut.core.Source;
import offcut.core.Text;
import offcut.detect.DeviceProbe;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.message.Excerpts;

/**
 * What the failing command prints, cut down to what a maintainer reads.
 *
 * @param expected what the reference build of a program prints
 * @param version from the compiler's {@code --version}
 * @param ranOnHost whether the program is built for a GPU, and gets none
 * @param device the name and the driver of the GPU that it runs on, or nothing
 * @param isOfOtherSource whether the output is of a larger or a smaller stage of the case
 */
public record Transcript(
    String output,
    Optional<String> expected,
    String version,
    boolean ranOnHost,
    String device,
    boolean isOfOtherSource) {

  private static final int MOST_RUNS = 30;

  public Transcript(String output, Optional<String> expected, String version) {
    this(output, expected, version, false, "", false);
  }

  /** Runs a result that has this name, and that fails in this share of runs. */
  public static Transcript of(
      InterestingnessTest test, Source source, String name, double rate, Runner runner)
      throws InterruptedException {
    List<Step> steps = test.allSteps().stream().map(Compiler::withSymbols).toList();
    Request request = test.request(source, steps);
    Observation observed = runner.run(request);
    for (int run = 1; run < MOST_RUNS && rate < 1 && observed.succeeded(); run++) {
      observed = runner.run(request);
    }
    Optional<String> expected = Optional.empty();
    if (test.reference().isPresent() && test.runsProgram()) {
      List<Step> good = test.reference().get().steps();
      String printed = runner.run(test.request(source, good)).last().output();
      expected = Optional.of(Excerpts.shorten(Text.decode(printed).lines()));
    }
    return new Transcript(
        excerptOf(observed.last().output().replace(test.fileName(), name), test),
        expected,
        versionOf(test, runner),
        DeviceProbe.findsNoDevice(test, source, runner),
        test.usesDevice() ? DeviceProbe.nameOfDevice(test, runner) : "",
        false);
  }

  /**
   * From one run of a result as the reduction tests it: with no symbols, and no reference build.
   */
  public static Transcript brief(
      InterestingnessTest test, Source source, String name, Runner runner)
      throws InterruptedException {
    return ofFirstRun(
        test, test.observe(source, runner).last().output().replace(test.fileName(), name), runner);
  }

  /** The same, for the report on another stage of the source. */
  public Transcript ofOtherSource() {
    return new Transcript(output, expected, version, ranOnHost, device, true);
  }

  /** For the user's input, whose run is not repeated. */
  public static Transcript ofFirstRun(InterestingnessTest test, String output, Runner runner)
      throws InterruptedException {
    return new Transcript(excerptOf(output, test), Optional.empty(), versionOf(test, runner));
  }

  private static String excerptOf(String output, InterestingnessTest test) {
    return test.runsProgram()
        ? Excerpts.shorten(Text.decode(output).lines())
        : Excerpts.trim(output);
  }

  private static String versionOf(InterestingnessTest test, Runner runner)
      throws InterruptedException {
    if (test.command().isEmpty()) {
      return "";
    }
    Step question = Compiler.versionOf(test.command().get().program());
    return versionIn(
        Text.decode(runner.run(test.request(Source.of(""), List.of(question))).output()));
  }

  /** The lines of {@code --version} that tell the build, without any folder of the user's. */
  static String versionIn(String answer) {
    return answer
        .lines()
        .filter(line -> line.matches(".*\\d\\.\\d.*|Target:.*") && !line.contains(": /"))
        .map(line -> line.replaceAll("(?<=[ (])/[^)]*", "..."))
        .collect(joining("\n"));
  }

  boolean hasStack() {
    return output.lines().anyMatch(line -> line.matches("#\\d+ .*"));
  }
}
