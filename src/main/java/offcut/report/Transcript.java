package offcut.report;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.Reference;
import offcut.oracle.Reproducer;
import offcut.toolchain.Diagnostics;
import offcut.toolchain.Driver;

/**
 * What the failing command prints, cut down to what a maintainer reads.
 *
 * @param expected what the reference build of a program prints
 * @param version the compiler's own words
 */
record Transcript(String output, Optional<String> expected, String version) {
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

  static Transcript of(Specimen specimen, Runner runner) throws IOException, InterruptedException {
    Reproducer reproducer = specimen.finding().reproducer();
    List<Step> steps =
        reproducer.allSteps().stream()
            .map(step -> step.isProgram() ? step : withSymbols(step))
            .toList();
    Request request = reproducer.request(specimen.source(), steps);
    Observation observed = runner.run(request);
    for (int run = 1; run < MOST_RUNS && specimen.rate() < 1 && observed.succeeded(); run++) {
      observed = runner.run(request);
    }
    Optional<String> expected = Optional.empty();
    if (reproducer.reference().isPresent()) {
      Reference reference = reproducer.reference().get();
      expected =
          Optional.of(
              runner
                  .run(
                      reproducer.request(
                          specimen.source(), List.of(reference.compile(), reference.run())))
                  .last()
                  .output());
    }
    String version = "";
    if (specimen.finding().command().isPresent()) {
      Step question =
          Step.of(List.of(specimen.command().program(), "--version"), Driver.ENVIRONMENT);
      version =
          Text.decode(runner.run(reproducer.request(Source.of(""), List.of(question))).output())
              .lines()
              .filter(line -> line.matches(".*\\d\\.\\d.*|Target:.*") && !line.contains("/"))
              .collect(joining("\n"));
    }
    boolean isProgram = reproducer.runsProgram();
    String output = observed.last().output().replace(reproducer.fileName(), specimen.name());
    return new Transcript(
        isProgram ? shorten(Text.decode(output).lines()) : trim(output),
        expected.map(text -> shorten(Text.decode(text).lines())),
        version);
  }

  static Step withSymbols(Step step) {
    return step.running(
        Stream.concat(
                Stream.of("env", "-u", "LLVM_DISABLE_SYMBOLIZATION"), step.arguments().stream())
            .toList());
  }

  static boolean hasStack(String trimmed) {
    return trimmed.lines().anyMatch(line -> line.matches("#\\d+ .*"));
  }

  /** Without boilerplate, addresses, nameless frames and those of the signal handler. */
  static String trim(String output) {
    List<String> kept = new ArrayList<>();
    int frames = 0;
    int stacks = 0;
    for (String line : Diagnostics.lines(output)) {
      Matcher frame = FRAME.matcher(line);
      if (frame.matches()) {
        String name =
            frame
                .group(2)
                .replaceFirst(" ?\\(\\S+\\+0x\\p{XDigit}+\\)$", "")
                .replaceFirst("(?<=[\\w>])\\(.*", "");
        stacks += frame.group(1).equals("0") ? 1 : 0;
        if (stacks < 2
            && !name.isEmpty()
            && !HANDLER.matcher(name).find()
            && frames++ < MOST_FRAMES) {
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
    return String.join(
        "\n",
        lines.size() <= MOST_LINES
            ? lines
            : Iterables.concat(
                lines.subList(0, MOST_LINES / 3),
                List.of("..."),
                lines.subList(lines.size() - 2 * MOST_LINES / 3, lines.size())));
  }
}
