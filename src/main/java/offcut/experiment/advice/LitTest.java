package offcut.experiment.advice;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Json;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.experiment.ReducedCase;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/**
 * A regression test for LLVM's {@code lit}.
 *
 * @param feature what it requires of the build, or nothing
 */
record LitTest(String name, String text, Optional<String> feature) {
  private static final Pattern IR_RUN =
      Pattern.compile("; RUN: \\S*?(llc|opt)(?:-\\d+)? (.*)%s -o /dev/null\\n+");
  private static final Pattern DEFINED = Pattern.compile("(?m)^define .*?@([\\w.$]+)\\(");
  private static final int MOST_CHECKS = 10;

  /** Of IR that starts with the line that runs it. It checks that code is made for its function. */
  static Optional<LitTest> ofIr(String ir, Optional<String> feature) {
    return Text.find(IR_RUN, ir)
        .map(
            run -> {
              String body = ir.substring(run.end());
              Optional<String> function = Text.find(DEFINED, body).map(found -> found.group(1));
              String line =
                  run.group(1)
                      + " "
                      + run.group(2)
                      + (run.group(1).equals("opt") ? "-S " : "")
                      + "< %s | FileCheck %s";
              // A back end may prefix a name, or drop a function that nothing calls.
              String check =
                  function
                      .filter(any -> !body.matches("(?s).*define (internal|private|linkonce).*"))
                      .map(name -> "CHECK: " + name)
                      .orElse("CHECK-NOT: error");
              return new LitTest(
                  "reduced.ll",
                  heading(";", feature, List.of("RUN: " + line, check)) + body,
                  feature);
            });
  }

  static LitTest ofSource(ReducedCase reduced, Optional<String> feature) {
    InterestingnessTest test = reduced.test();
    Command command = test.command().orElseThrow();
    String compiler =
        SourceNames.withoutFolder(command.program())
            .replaceFirst("-[\\d.]+$", "")
            .replace("clang++", "clangxx")
            .replaceFirst("-new$", "")
            .replaceFirst("^(clang|flang)", "%$1");
    UnaryOperator<String> word =
        it ->
            it.equals(command.program())
                ? compiler
                : it.equals(test.fileName())
                    ? "%s"
                    : it.equals(command.outputName()) || it.equals("./" + command.outputName())
                        ? "%t"
                        : ShellWords.quote(it).replace("%", "%%");
    String limit = test.failure().isHang() ? "timeout 10 " : "";
    String compile =
        command.without(Command.OUTPUT).arguments().stream().map(word).collect(joining(" "))
            + " -o %t";
    List<String> lines = new ArrayList<>();
    List<String> expected =
        reduced
            .transcript()
            .expected()
            .orElse("")
            .lines()
            .filter(line -> !line.isBlank() && !line.equals("..."))
            .limit(MOST_CHECKS)
            .toList();
    Optional<String> run =
        test.run()
            .map(
                step ->
                    step.arguments().stream()
                        .map(word)
                        .collect(joining(" "))
                        .replaceFirst("^\\S*\\b(llc|opt)-\\d+", "$1"));
    run.ifPresent(any -> lines.add("RUN: " + compile));
    lines.add(
        "RUN: "
            + limit
            + run.orElse(compile)
            + " 2>&1 | FileCheck "
            + (expected.isEmpty() ? "--allow-empty " : "")
            + "%s");
    expected.forEach(line -> lines.add("CHECK{LITERAL}: " + line));
    if (expected.isEmpty()) {
      lines.add("CHECK-NOT: error:");
    }
    return new LitTest(
        reduced.name(),
        heading(
                reduced.language().lineComment(),
                feature,
                lines.stream().map(Text::encode).toList())
            + reduced.source().text(),
        feature);
  }

  private static String heading(String comment, Optional<String> feature, List<String> lines) {
    return Stream.concat(feature.map("REQUIRES: "::concat).stream(), lines.stream())
        .map(line -> comment + " " + line.replace('\n', ' ') + "\n")
        .collect(joining("", "", "\n"));
  }

  /**
   * @param folders where the tools are if PATH has none
   */
  String configuration(List<Path> folders) {
    Function<List<String>, String> list = items -> Json.MAPPER.valueToTree(items).toString();
    return Text.resource(LitTest.class, "lit.cfg.py")
        .replace("[SUFFIX]", list.apply(List.of("." + SourceNames.extensionOf(name))))
        .replace("FEATURES", list.apply(feature.stream().toList()))
        .replace(
            "FOLDERS]",
            Text.encode(list.apply(folders.stream().map(Path::toString).toList())) + "]");
  }
}
