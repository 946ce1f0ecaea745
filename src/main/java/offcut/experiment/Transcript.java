package offcut.experiment;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.core.Text;
import offcut.detect.DeviceProbe;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.message.Backtrace;
import offcut.toolchain.message.Diagnostics;

/**
 * What the failing command prints, cut down to what a maintainer reads.
 *
 * @param expected what the reference build of a program prints
 * @param version from the compiler's {@code --version}
 * @param ranOnHost whether the program is built for a GPU, and gets none
 */
public record Transcript(
    String output, Optional<String> expected, String version, boolean ranOnHost) {
  private static final int MOST_LINES = 30;
  private static final int MOST_FRAMES = 16;
  private static final int LONGEST_LINE = 200;
  private static final int MOST_RUNS = 30;
  private static final Pattern FRAME =
      Pattern.compile("^ *#?(\\d+) +(?:\\S+ +)?0x\\p{XDigit}+ ?(.*)");
  private static final Pattern HANDLER =
      Pattern.compile(
          "llvm::sys::|CrashRecovery|SignalHandler|pthread_kill|^(raise|abort|main|call_init|_start|__libc_\\w+)\\b|^libc\\.so");
  private static final Pattern BOILERPLATE =
      Pattern.compile(
          "(?i)please |^Stack dump|Program arguments:|^See <|^(Target|Thread model|InstalledDir):|clang version|diagnostic msg|CUDA version .*newer|^\\*+$|^\\s*$");

  public Transcript(String output, Optional<String> expected, String version) {
    this(output, expected, version, false);
  }

  /** Runs a result that has this name, and that fails in this share of runs. */
  public static Transcript of(
      InterestingnessTest test, Source source, String name, double rate, Runner runner)
      throws InterruptedException {
    List<Step> steps = test.allSteps().stream().map(Transcript::withSymbols).toList();
    Request request = test.request(source, steps);
    Observation observed = runner.run(request);
    for (int run = 1; run < MOST_RUNS && rate < 1 && observed.succeeded(); run++) {
      observed = runner.run(request);
    }
    Optional<String> expected = Optional.empty();
    if (test.reference().isPresent()) {
      List<Step> good = List.of(test.reference().get().compile(), test.reference().get().run());
      String printed = runner.run(test.request(source, good)).last().output();
      expected = Optional.of(shorten(Text.decode(printed).lines()));
    }
    String version = "";
    if (test.command().isPresent()) {
      Step question = Compiler.step(List.of(test.command().get().program(), "--version"));
      Observation answer = runner.run(test.request(Source.of(""), List.of(question)));
      version = versionIn(Text.decode(answer.output()));
    }
    String output = observed.last().output().replace(test.fileName(), name);
    String shown = test.runsProgram() ? shorten(Text.decode(output).lines()) : trim(output);
    return new Transcript(
        shown, expected, version, DeviceProbe.findsNoDevice(test, source, runner));
  }

  /** The lines of {@code --version} that tell the build, without any folder of the user's. */
  static String versionIn(String answer) {
    return answer
        .lines()
        .filter(line -> line.matches(".*\\d\\.\\d.*|Target:.*") && !line.contains(": /"))
        .map(line -> line.replaceAll("(?<=[ (])/[^)]*", "..."))
        .collect(joining("\n"));
  }

  /** A tool's step with function names in its stack trace, which tests turn off for speed. */
  static Step withSymbols(Step step) {
    List<String> arguments = new ArrayList<>(List.of("env", "-u", "LLVM_DISABLE_SYMBOLIZATION"));
    arguments.addAll(step.arguments());
    return step.isProgram() ? step : step.running(arguments);
  }

  boolean hasStack() {
    return output.lines().anyMatch(line -> line.matches("#\\d+ .*"));
  }

  /** Without boilerplate, addresses, nameless frames and those of the signal handler. */
  public static String trim(String output) {
    List<String> kept = new ArrayList<>();
    int frames = 0;
    int stacks = 0;
    for (String line : Backtrace.numbered(Diagnostics.lines(output))) {
      Matcher frame = FRAME.matcher(line);
      if (frame.matches()) {
        String name = frame.group(2).replaceFirst(" ?\\(\\S+\\+0x\\p{XDigit}+\\)$", "");
        name = name.replaceFirst("(?<=[\\w>])\\(.*", "");
        stacks += frame.group(1).equals("0") ? 1 : 0;
        boolean isWanted = stacks < 2 && !name.isEmpty() && !HANDLER.matcher(name).find();
        if (isWanted && frames++ < MOST_FRAMES) {
          kept.add("#" + frame.group(1) + " " + name);
        }
      } else if (!BOILERPLATE.matcher(line).find() && (stacks == 0 || !kept.contains(line))) {
        kept.add(line);
      }
    }
    return shorten(kept.stream());
  }

  private static String shorten(Stream<String> text) {
    List<String> lines = text.map(line -> Ascii.truncate(line, LONGEST_LINE, "...")).toList();
    if (lines.size() <= MOST_LINES) {
      return String.join("\n", lines);
    }
    String tail = String.join("\n", lines.subList(lines.size() - 2 * MOST_LINES / 3, lines.size()));
    return String.join("\n", lines.subList(0, MOST_LINES / 3)) + "\n...\n" + tail;
  }
}
