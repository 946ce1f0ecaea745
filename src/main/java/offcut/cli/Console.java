package offcut.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import offcut.core.OffcutException;
import offcut.core.Progress;
import offcut.core.ShellWords;
import offcut.report.Attachment;
import offcut.session.Session;
import offcut.store.OutputFolder;
import offcut.store.format.ReportJson;
import offcut.triage.Group;
import offcut.triage.Summary;
import offcut.triage.Triage;

/** Runs an invocation, and prints its progress, its result, and how to resume it if it stops. */
final class Console {
  private static final int PROGRAM_AT_FAULT = 4;
  private static final int LONGEST_SHOWN = 4000;
  private static final int MOST_NAMED = 10;

  private Console() {}

  static int run(Function<Progress, Session> starter) throws InterruptedException {
    try (Interruption interruption = new Interruption()) {
      return run(starter, interruption);
    }
  }

  static int run(Function<Progress, Session> starter, Interruption interruption)
      throws InterruptedException {
    try (Display display = new Display()) {
      Session session = starter.apply(display);
      String resume = resumeAdvice(session.folder());
      Supplier<String> interrupted =
          () -> "Interrupted. " + whereIs("The best result so far", session) + resume;
      interruption.onSignal(session::stop);
      interruption.ifOverdue(
          () -> {
            session.freeze();
            display.stop(interrupted.get());
          });
      try {
        Session.Result result = session.run();
        if (result.isUnreduced()) {
          display.stop("Nothing was reduced; --anyway reduces the failure all the same.");
          show(result, session.folder());
          return PROGRAM_AT_FAULT;
        }
        String totals = totals(result) + (result.ranOutOfTime() ? " " + resume : "");
        display.stop(interruption.hasCome() ? interrupted.get() : totals);
        show(result, session.folder());
        return 0;
      } catch (OffcutException | IOException | UncheckedIOException failure) {
        String advice = whereIs("The best result", session) + resume;
        throw Main.describe(failure).withAdviceIfTransient(advice);
      } finally {
        if (interruption.hasCome()) {
          display.stop(interrupted.get());
        }
      }
    }
  }

  static int triage(Function<Progress, Triage> starter) throws InterruptedException {
    try (Display display = new Display()) {
      Triage triage = starter.apply(display);
      String resume = resumeAdvice(triage.folder().path());
      display.onSignal(() -> "Interrupted. " + resume);
      try {
        Triage.Result result = triage.run();
        String stopped = result.ranOutOfTime() ? " Stopped at --max-time. " + resume : "";
        display.stop(Summary.passRate(result.survey()) + stopped);
        show(result.groups(), triage.folder());
        return 0;
      } catch (OffcutException | IOException | UncheckedIOException failure) {
        throw Main.describe(failure).withAdviceIfTransient(resume);
      }
    }
  }

  private static String resumeAdvice(Path folder) {
    String path = folder.toString().replaceFirst("^-", "./-");
    return "Go on with: offcut resume " + ShellWords.quote(path);
  }

  private static String whereIs(String what, Session session) {
    return Files.exists(session.resultFile()) ? what + " is in " + session.resultFile() + ". " : "";
  }

  private static String totals(Session.Result result) {
    ReportJson run = result.figures();
    return (result.ranOutOfTime() ? "Stopped at --max-time" : "Done")
        + String.format(
            Locale.ROOT,
            ": %,d tokens%s to %,d",
            run.tokensBefore(),
            run.tokens() > run.tokensBefore() ? ", without what they include," : "",
            run.tokens())
        + String.format(Locale.ROOT, " in %.1f s and %,d tests.", run.seconds(), run.tests());
  }

  private static void show(List<Group> groups, OutputFolder folder) {
    for (Group group : groups) {
      String kind = group.first().kind().words();
      int size = group.members().size();
      String fault =
          group.verdict().map(verdict -> "  [" + verdict.fault().word() + "]").orElse("");
      System.out.printf(
          Locale.ROOT, "%4d  %-15s %s%s%n", size, kind, group.shortSignature(), fault);
    }
    showFile("Summary:   ", folder.file(Summary.PAGE));
    showFile("Figures:   ", folder.file(Summary.FIGURES));
    if (groups.isEmpty()) {
      throw OffcutException.nothingToReduce(
          "Nothing fails that was tried, so there is nothing to reduce. For another step of a build, put offcut -- before the build's command.");
    }
  }

  private static void show(Session.Result result, Path folder) throws IOException {
    if (result.files().values().stream().mapToInt(String::length).sum() <= LONGEST_SHOWN) {
      for (Map.Entry<String, String> file : result.files().entrySet()) {
        System.out.print(result.files().size() > 1 ? "// " + file.getKey() + "\n" : "");
        System.out.writeBytes((file.getValue() + "\n").getBytes(ISO_8859_1));
      }
    }
    result
        .verdict()
        .filter(verdict -> !verdict.checks().isEmpty())
        .ifPresent(verdict -> System.out.writeBytes((verdict.text() + "\n").getBytes(UTF_8)));
    result
        .figures()
        .location()
        .ifPresent(place -> System.out.println("Place:     " + place.toPlace().describe()));
    result.workaround().ifPresent(sentence -> System.out.println("Meanwhile: " + sentence));
    result.files().keySet().forEach(name -> showFile("Result:    ", folder.resolve(name)));
    showFile("Reproduce: ", folder.resolve(OutputFolder.SCRIPT));
    showFile("Figures:   ", folder.resolve(OutputFolder.FIGURES));
    showFile("Report:    ", folder.resolve(OutputFolder.REPORT));
    if (!result.files().containsKey(OutputFolder.IR)) {
      showFile("IR:        ", folder.resolve(OutputFolder.IR));
    }
    showFile("Test:      ", folder.resolve("regression"));
    showFile("Attach:    ", folder.resolve(OutputFolder.ATTACHMENT));
    result.searchLink().ifPresent(link -> System.out.println("Known bug? " + link));
    for (Map.Entry<Path, String> crash : result.otherCrashes().entrySet()) {
      System.out.println("Also met:  " + crash.getValue() + "\n           " + crash.getKey());
    }
    if (result.ranOutOfTime() && Files.exists(folder.resolve(OutputFolder.ATTACHMENT))) {
      System.out.println(
          "The case is not fully reduced, so the report may still hold your own code and macros.");
    }
    List<String> inputs = Attachment.inputsIn(folder);
    if (!inputs.isEmpty()) {
      String more =
          inputs.size() > MOST_NAMED ? " and " + (inputs.size() - MOST_NAMED) + " more" : "";
      System.out.println(
          "The attachment holds these files of yours, so read them before you post it: "
              + inputs.stream().limit(MOST_NAMED).collect(joining(", "))
              + more
              + ".");
    }
  }

  private static void showFile(String label, Path file) {
    if (Files.exists(file)) {
      System.out.println(label + file);
    }
  }
}
