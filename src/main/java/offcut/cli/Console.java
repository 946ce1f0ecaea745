package offcut.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import offcut.core.ShellWords;
import offcut.pipeline.Progress;
import offcut.pipeline.Reduction;
import offcut.store.OutputFolder;
import offcut.store.Report;

/** Runs a sitting in front of the user: its progress, its end, and what to do after a signal. */
final class Console {
  private static final int LONGEST_SHOWN = 4000;

  /** Makes the sitting, once there is a display for it. */
  @FunctionalInterface
  interface Starter {
    Reduction start(Progress progress) throws IOException;
  }

  private Console() {}

  static int run(Starter starter) throws IOException, InterruptedException {
    try (Display display = new Display()) {
      Reduction reduction = starter.start(display);
      String resume = resumeCommand(reduction.folder());
      display.onSignal(
          () ->
              "Interrupted."
                  + (Files.exists(reduction.resultFile())
                      ? " The best result so far is in " + reduction.resultFile() + "."
                      : "")
                  + " Go on with: "
                  + resume);
      Reduction.Result result = reduction.run();
      Report report = result.report();
      display.stop(
          String.format(
              Locale.ROOT,
              "%s: %,d tokens to %,d in %.1f s and %,d tests.%s",
              result.ranOutOfTime() ? "Stopped at --max-time" : "Done",
              report.tokensBefore(),
              report.tokens(),
              report.seconds(),
              report.tests(),
              result.ranOutOfTime() ? " Go on with: " + resume : ""));
      show(result, reduction.folder());
    }
    return 0;
  }

  static String resumeCommand(Path folder) {
    return "offcut resume " + ShellWords.quote(folder.toString().replaceFirst("^-", "./-"));
  }

  private static void show(Reduction.Result result, Path folder) {
    if (result.source().text().length() <= LONGEST_SHOWN) {
      System.out.writeBytes(result.source().bytes());
      System.out.println();
    }
    System.out.println("Result:    " + result.file());
    showFile("Reproduce: ", folder.resolve(OutputFolder.SCRIPT));
    showFile("Figures:   ", folder.resolve(OutputFolder.FIGURES));
    showFile("Report:    ", folder.resolve(OutputFolder.REPORT));
    showFile("IR:        ", folder.resolve(OutputFolder.IR));
    showFile("Attach:    ", folder.resolve(OutputFolder.ATTACHMENT));
    result.searchLink().ifPresent(link -> System.out.println("Known bug? " + link));
    result
        .otherCrashes()
        .forEach(
            (place, signature) ->
                System.out.println("Also met:  " + signature + "\n           " + place));
  }

  private static void showFile(String label, Path file) {
    if (Files.exists(file)) {
      System.out.println(label + file);
    }
  }
}
