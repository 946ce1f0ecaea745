package offcut.store;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.ShellWords;
import offcut.exec.RuntimeVariables;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ReferenceBuild;

/** The text of {@code repro.sh}. Every word of the user's is quoted. */
public final class ReproScript {
  private static final String START =
      """
      here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd) || exit
      scratch=$(mktemp -d) || exit
      trap 'rm -rf "$scratch"' EXIT
      cd "$scratch" || exit""";

  private ReproScript() {}

  /**
   * Runs the failing steps in a scratch folder, on a copy of the result.
   *
   * @param toTop the relative path from the script's folder to the output folder, or nothing
   */
  public static String of(
      InterestingnessTest test, String result, Map<String, String> environment, String toTop) {
    boolean compares = test.failure().kind().comparesOutput();
    String purpose =
        compares
            ? "# Runs both builds of the reduced source, and exits with 1 if their output differs."
            : "# Runs the command on the reduced source, and exits with its status.";
    return "#!/bin/sh\n" + purpose + "\n" + steps(test, result, environment, toTop, "exit") + "\n";
  }

  /** The same lines for another script. They exit with 125 if a step before the last one fails. */
  public static String forBisection(
      InterestingnessTest test, String result, Map<String, String> environment) {
    return steps(test, result, environment, "", "exit 125");
  }

  private static String steps(
      InterestingnessTest test,
      String result,
      Map<String, String> environment,
      String toTop,
      String giveUp) {
    List<String> lines = Lists.newArrayList(START);
    if (!test.copies().isEmpty()) {
      lines.add("cp -R -- \"$here\"/" + toTop + OutputFolder.DEPENDENCIES + "/. . || exit");
    }
    lines.addAll(copies(test, result));
    test.failure()
        .kind()
        .helpers()
        .forEach(
            (name, text) ->
                lines.add(
                    "cat >"
                        + ShellWords.quote(name)
                        + " <<'END_OF_FILE'\n"
                        + text
                        + "END_OF_FILE"));
    lines.addAll(exports(environment));
    List<String> failing = failingLines(test, result);
    // The compiler may fail in any step of a build, and a program only in its run.
    boolean compares = test.failure().kind().comparesOutput();
    // Status 1 is for outputs that differ, and for nothing else.
    String broken = compares && giveUp.equals("exit") ? "exit 2" : giveUp;
    String then = " || " + (test.run().isPresent() ? broken : "exit") + "\n";
    if (compares) {
      lines.add(String.join(then, referenceLines(test, result)) + " >expected.txt || " + broken);
      lines.add(String.join(then, failing) + " >actual.txt || [ $? = 1 ] || " + broken);
      lines.add("cat actual.txt\ndiff expected.txt actual.txt >&2");
    } else {
      lines.add(String.join(then, failing));
    }
    return String.join("\n", lines);
  }

  /** A script knows the files by their own names. An empty one is not in the output folder. */
  private static List<String> copies(InterestingnessTest test, String result) {
    List<String> results = test.files().resultNames(result);
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      Bundle.Part part = test.files().parts().get(i);
      String name = test.command().isPresent() ? results.get(i) : part.name();
      String from = "\"$here\"/" + ShellWords.quote(results.get(i));
      String copy = "cp -- " + from + " " + ShellWords.quote(name);
      if (name.contains("/")) {
        String folder = name.substring(0, name.lastIndexOf('/'));
        lines.add("mkdir -p -- " + ShellWords.quote(folder) + " || exit");
      }
      if (i == 0) {
        lines.add(copy + " || exit");
      } else if (test.command().isEmpty() || test.namesFile(name, result)) {
        String otherwise = part.mayVanish() ? "" : "else : >" + ShellWords.quote(name) + "; ";
        lines.add("if [ -f " + from + " ]; then " + copy + "; " + otherwise + "fi");
      }
      test.files()
          .secondName(part)
          .ifPresent(
              second ->
                  lines.add(
                      "cp -- "
                          + ShellWords.quote(name)
                          + " "
                          + ShellWords.quote(second)
                          + " || exit"));
    }
    return lines;
  }

  public static List<String> exports(Map<String, String> environment) {
    return assignments(new TreeMap<>(environment))
        .map(assignment -> "export " + assignment)
        .toList();
  }

  /** The compile, and the run if there is one. */
  public static List<String> failingLines(InterestingnessTest test, String result) {
    if (test.comparesBuilds()) {
      return List.of(ShellWords.join(test.comparison(result).orElseThrow()));
    }
    List<Step> steps = test.allSteps();
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      List<List<String>> own =
          i == 0 && test.command().isPresent() ? test.command().get().lines(result) : step.lines();
      for (List<String> words : own) {
        lines.add(line(step.running(words), i == steps.size() - 1 && test.failure().isHang()));
      }
    }
    return lines;
  }

  /** The good compile and its run. */
  public static List<String> referenceLines(InterestingnessTest test, String result) {
    ReferenceBuild reference = test.reference().orElseThrow();
    Stream<String> build = reference.command().lines(result).stream().map(ShellWords::join);
    return Stream.concat(build, Stream.of(line(reference.run(), false))).toList();
  }

  private static String line(Step step, boolean hangs) {
    StringBuilder line = new StringBuilder();
    assignments(RuntimeVariables.in(step.environment()))
        .filter(assignment -> !step.arguments().contains(assignment))
        .forEach(assignment -> line.append(assignment).append(' '));
    if (hangs && step.limits().isPresent()) {
      line.append("timeout ").append(step.limits().get().time().toMillis() / 1000.0).append(' ');
    }
    return line + ShellWords.join(step.arguments());
  }

  private static Stream<String> assignments(Map<String, String> environment) {
    return environment.entrySet().stream()
        .map(variable -> variable.getKey() + "=" + ShellWords.quote(variable.getValue()));
  }
}
