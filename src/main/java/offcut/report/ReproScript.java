package offcut.report;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.ShellWords;
import offcut.exec.Step;
import offcut.oracle.Expectation;
import offcut.oracle.Finding;
import offcut.oracle.Reproducer;
import offcut.store.OutputFolder;

/** The text of {@code repro.sh}. Every word of the user's is quoted. */
public final class ReproScript {
  private static final Pattern OFFLOAD_VARIABLE =
      Pattern.compile("(OMP|LIBOMPTARGET|HSA|CUDA)_\\w+");

  private ReproScript() {}

  /** Runs the failing steps in a scratch folder, on a copy of the result. */
  public static String of(Finding finding, String result, Map<String, String> environment) {
    return of(finding, result, environment, "");
  }

  /** For an input two folders below the output folder, on which the compile crashes. */
  public static String ofOtherCrash(
      Finding finding, String input, Map<String, String> environment) {
    Reproducer compile = finding.reproducer().withReference(Optional.empty());
    return of(
        finding.with(compile.expecting(new Expectation.Succeeds(true), compile.timeout())),
        input,
        environment,
        "../../");
  }

  private static String of(
      Finding finding, String result, Map<String, String> environment, String toTop) {
    Reproducer reproducer = finding.reproducer();
    boolean compares = reproducer.expectation() instanceof Expectation.WrongOutput;
    List<String> lines =
        new ArrayList<>(
            List.of(
                "#!/bin/sh",
                compares
                    ? "# Runs both builds of the reduced source, and exits with 1 if their output differs."
                    : "# Runs the command on the reduced source, and exits with its status.",
                "here=$(CDPATH= cd -- \"$(dirname -- \"$0\")\" && pwd) || exit",
                "scratch=$(mktemp -d) || exit",
                "trap 'rm -rf \"$scratch\"' EXIT",
                "cd \"$scratch\" || exit"));
    if (!reproducer.copies().isEmpty()) {
      lines.add("cp -R -- \"$here\"/" + toTop + OutputFolder.DEPENDENCIES + "/. . || exit");
    }
    copies(finding, result).forEach(lines::add);
    exports(environment).forEach(lines::add);
    List<String> failing = failingLines(finding, result);
    if (compares) {
      List<String> good = referenceLines(finding, result);
      lines.addAll(
          List.of(
              good.get(0) + " || exit",
              good.get(1) + " >expected.txt || exit",
              failing.get(0) + " || exit",
              failing.get(1) + " >actual.txt || exit",
              "cat actual.txt",
              "diff expected.txt actual.txt >&2"));
    } else {
      lines.add(String.join(" || exit\n", failing));
    }
    return String.join("\n", lines) + "\n";
  }

  /**
   * A test script knows the files by their first names. An empty one is not in the output folder.
   */
  private static List<String> copies(Finding finding, String result) {
    Bundle bundle = finding.reproducer().files();
    List<String> results = bundle.resultNames(result);
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      Bundle.Part part = bundle.parts().get(i);
      String name = finding.command().isPresent() ? results.get(i) : part.name();
      String from = "\"$here\"/" + ShellWords.quote(results.get(i));
      String copy = "cp -- " + from + " " + ShellWords.quote(name);
      if (name.contains("/")) {
        lines.add(
            "mkdir -p -- "
                + ShellWords.quote(name.substring(0, name.lastIndexOf('/')))
                + " || exit");
      }
      if (i == 0) {
        lines.add(copy + " || exit");
      } else if (finding.command().isEmpty() || finding.arguments(result).contains(name)) {
        lines.add(
            "if [ -f "
                + from
                + " ]; then "
                + copy
                + "; "
                + (part.mayVanish() ? "" : "else : >" + ShellWords.quote(name) + "; ")
                + "fi");
      }
    }
    return lines;
  }

  /** The variables that steer offload runtimes. */
  public static Map<String, String> offloadVariables(Map<String, String> environment) {
    return new TreeMap<>(Maps.filterKeys(environment, OFFLOAD_VARIABLE.asMatchPredicate()::test));
  }

  static Stream<String> exports(Map<String, String> environment) {
    return offloadVariables(environment).entrySet().stream()
        .map(
            variable ->
                "export " + variable.getKey() + "=" + ShellWords.quote(variable.getValue()));
  }

  /** The compile, and the run if there is one. */
  static List<String> failingLines(Finding finding, String result) {
    Reproducer reproducer = finding.reproducer();
    List<Step> steps =
        Stream.concat(
                Stream.of(reproducer.steps().get(0).running(finding.arguments(result))),
                reproducer.allSteps().stream().skip(1))
            .toList();
    return IntStream.range(0, steps.size())
        .mapToObj(
            i ->
                line(
                    steps.get(i),
                    i == steps.size() - 1 && reproducer.expectation() instanceof Expectation.Hangs))
        .toList();
  }

  /** The good compile and its run, or nothing. */
  static List<String> referenceLines(Finding finding, String result) {
    return Stream.concat(
            finding.reference().map(command -> ShellWords.join(command.on(result))).stream(),
            finding
                .reproducer()
                .reference()
                .map(reference -> line(reference.run(), false))
                .stream())
        .toList();
  }

  private static String line(Step step, boolean hangs) {
    String variables =
        exports(step.environment())
            .map(export -> export.substring("export ".length()) + " ")
            .filter(setting -> !step.arguments().contains(setting.strip()))
            .collect(joining());
    String limit =
        step.limits()
            .filter(limits -> hangs)
            .map(limits -> "timeout " + limits.time().toMillis() / 1000.0 + " ")
            .orElse("");
    return variables + limit + ShellWords.join(step.arguments());
  }
}
