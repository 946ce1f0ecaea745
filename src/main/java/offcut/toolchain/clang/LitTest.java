package offcut.toolchain.clang;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Json;
import offcut.core.Markdown;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.exec.ParallelExecutor;
import offcut.exec.Request;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Targets;
import offcut.toolchain.job.Workbench;
import offcut.toolchain.upstream.RegressionFiles;
import offcut.toolchain.upstream.TestCase;

/**
 * A regression test for LLVM's {@code lit}.
 *
 * @param feature what it requires of the build, or nothing
 */
record LitTest(String name, String text, Optional<String> feature) {
  private static final Pattern IR_RUN =
      Pattern.compile("; RUN: \\S*?(llc|opt)(?:-\\d+)? (.*)%s (?:-o /dev/null|-filetype=null)\\n+");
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

  static LitTest ofSource(TestCase reduced, Optional<String> feature) {
    Command command = reduced.command();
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
                : it.equals(command.fileName())
                    ? "%s"
                    : it.equals(command.outputName()) || it.equals("./" + command.outputName())
                        ? "%t"
                        : ShellWords.quote(it).replace("%", "%%");
    String limit = reduced.hangs() ? "timeout 10 " : "";
    String compile =
        command.without(Role.OUTPUT).arguments().stream().map(word).collect(joining(" "))
            + " -o %t";
    List<String> lines = new ArrayList<>();
    List<String> expected =
        reduced
            .expected()
            .lines()
            .filter(line -> !line.isBlank() && !line.equals("..."))
            .limit(MOST_CHECKS)
            .toList();
    Optional<String> run =
        reduced
            .run()
            .map(
                step ->
                    step.arguments().stream()
                        .map(word)
                        .collect(joining(" "))
                        .replaceFirst("^\\S*\\b(llc|opt)-\\d+", "$1"));
    // A shell's line names the program inside one word, so it gets a folder that has it by that
    // name.
    if (run.filter(line -> line.contains(command.outputName())).isPresent()) {
      lines.add("RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir");
      lines.add(
          "RUN: "
              + compile
              + " && cp %t "
              + ShellWords.quote(command.outputName()).replace("%", "%%"));
    } else {
      run.ifPresent(any -> lines.add("RUN: " + compile));
    }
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
        heading(reduced.lineComment(), feature, lines.stream().map(Text::encode).toList())
            + reduced.source(),
        feature);
  }

  /** The test of a case, after a run under lit with its compiler and with one that passes. */
  static RegressionFiles of(TestCase reduced) throws InterruptedException {
    Command command = reduced.command();
    Optional<String> feature =
        Targets.backEnd(command)
            .map(name -> Ascii.toLowerCase(name) + "-registered-target")
            .or(
                () ->
                    Optional.of("x86-registered-target")
                        .filter(any -> System.getProperty("os.arch").equals("amd64")));
    List<String> tool = command.without(Role.OUTPUT).last().dropping(command::isSource).words();
    String run = Text.encode("; RUN: " + ShellWords.join(tool) + " %s -o /dev/null\n");
    boolean isOfTool = reduced.name().endsWith(".ll") && !command.has(Role.ACTION);
    LitTest test =
        (isOfTool ? Optional.of(run + reduced.source()) : reduced.ir())
            .flatMap(ir -> ofIr(ir, feature))
            .orElseGet(() -> ofSource(reduced, feature));
    Stream<String> checker = Executables.findAnyVersion("FileCheck").stream().map(Path::toString);
    List<Path> folders =
        Stream.concat(Stream.of(command.program()), checker)
            .flatMap(name -> folderOf(name).stream())
            .distinct()
            .toList();
    // The paths of an installed toolchain are no secret, and those of the user's own build are.
    List<Path> shown = folders.stream().filter(SourceNames::isOfTheSystem).toList();
    return new RegressionFiles(
        test.name, test.files(shown), "is a `lit` test. " + check(reduced, test.files(folders)));
  }

  private static Optional<Path> folderOf(String program) {
    return Executables.realPath(program).map(Path::getParent);
  }

  private static String check(TestCase reduced, Map<String, String> files)
      throws InterruptedException {
    Optional<Path> lit =
        Executables.findAnyVersion("lit").or(() -> Executables.findAnyVersion("llvm-lit"));
    if (lit.isEmpty() || Executables.findAnyVersion("FileCheck").isEmpty()) {
      return "It was not run, since `lit` or `FileCheck` is not installed.";
    }
    List<Workbench> benches =
        Stream.concat(Stream.of(reduced.bench()), reduced.good().stream()).toList();
    List<String> outcomes =
        new ParallelExecutor(benches.size())
            .map(benches, bench -> outcome(lit.get(), files, bench));
    return "Under `lit` it " + String.join(", and ", outcomes) + ".";
  }

  private static String outcome(Path lit, Map<String, String> files, Workbench bench)
      throws InterruptedException {
    String compiler = bench.command().program();
    // A compiler may be a script that stands far from its llc.
    Path tools = folderOf(bench.tool("llc").orElse(compiler)).orElseThrow();
    List<String> line =
        List.of(lit.toString(), "--param", "bin=" + tools, "--param", "compiler=" + compiler, ".");
    // It may run the program, so it runs where programs do.
    Request request =
        new Request(
            files,
            Map.of(),
            List.of(bench.step(line).asLaterTool()),
            Duration.ofMinutes(1),
            Optional.empty());
    String output = bench.runner().run(request).output();
    String verb =
        output.contains("PASS: ")
            ? "passes"
            : output.contains("FAIL: ") ? "fails" : "cannot be run";
    return verb + " with the tools of " + Markdown.cell(compiler);
  }

  private Map<String, String> files(List<Path> folders) {
    return Map.of(name, text, "lit.cfg.py", configuration(folders));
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
            "*FOLDERS",
            "*" + Text.encode(list.apply(folders.stream().map(Path::toString).toList())));
  }
}
