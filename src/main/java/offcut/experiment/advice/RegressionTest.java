package offcut.experiment.advice;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import offcut.core.Markdown;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.exec.Request;
import offcut.exec.Step;
import offcut.experiment.Experiment;
import offcut.experiment.Investigation;
import offcut.experiment.ReducedCase;
import offcut.oracle.InterestingnessTest;
import offcut.store.OutputFolder;
import offcut.store.format.ReportJson;
import offcut.toolchain.Compiler;
import offcut.toolchain.Variant;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.Upstream;

/**
 * Writes the case as a test in the compiler's own form: for {@code lit}, which is then run, or for
 * DejaGnu.
 */
public final class RegressionTest implements Experiment {
  private static final String FOLDER = "regression";
  private static final String CONFIGURATION = "lit.cfg.py";

  @Override
  public List<String> fileNames() {
    return List.of(FOLDER);
  }

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    Upstream upstream = investigation.compiler().family().upstream();
    if (upstream == Upstream.CLOSED || reduced.files().size() > 1) {
      return Result.NOTHING;
    }
    if (upstream == Upstream.GCC) {
      return section(
          reduced.name(),
          "is a DejaGnu test. It was not run in GCC's test suite.",
          Map.of(reduced.name(), forDejaGnu(reduced)));
    }
    Command command = investigation.compiler().command();
    Optional<String> feature =
        Targets.backEnd(command)
            .map(name -> Ascii.toLowerCase(name) + "-registered-target")
            .or(
                () ->
                    Optional.of("x86-registered-target")
                        .filter(any -> System.getProperty("os.arch").equals("amd64")));
    boolean isOfTool = reduced.name().equals(OutputFolder.IR) && !command.has(Command.ACTION);
    String run =
        "; RUN: "
            + ShellWords.join(
                command.without(Command.OUTPUT).arguments().stream()
                    .filter(word -> !word.equals(command.fileName()))
                    .toList())
            + " %s -o /dev/null\n";
    LitTest test =
        (isOfTool
                ? Optional.of(Text.encode(run) + reduced.source().text())
                : investigation.file(OutputFolder.IR))
            .flatMap(ir -> LitTest.ofIr(ir, feature))
            .orElseGet(() -> LitTest.ofSource(reduced, feature));
    List<Path> folders =
        Stream.of(
                folderOf(command.program()),
                Executables.findAnyVersion("FileCheck").flatMap(tool -> folderOf(tool.toString())))
            .flatMap(Optional::stream)
            .distinct()
            .toList();
    // The paths of an installed toolchain are no secret, and those of the user's own build are.
    Map<String, String> files =
        Map.of(
            test.name(),
            test.text(),
            CONFIGURATION,
            test.configuration(folders.stream().filter(SourceNames::isOfTheSystem).toList()));
    return section(
        test.name(),
        "is a `lit` test. "
            + check(
                investigation,
                Map.of(test.name(), test.text(), CONFIGURATION, test.configuration(folders))),
        files);
  }

  private static Result section(String name, String words, Map<String, String> files) {
    Map<String, String> inFolder = new TreeMap<>();
    files.forEach((file, text) -> inFolder.put(FOLDER + "/" + file, text));
    return new Result(
        List.of("## Regression test", Markdown.code(FOLDER + "/" + name) + " " + words),
        Map.of(),
        inFolder,
        List.of());
  }

  private static Optional<Path> folderOf(String program) {
    return Executables.realPath(program).map(Path::getParent);
  }

  /** Says what lit makes of it with the failing compiler, and with one that passes. */
  private static String check(Investigation investigation, Map<String, String> files)
      throws InterruptedException {
    Optional<Path> lit =
        Stream.of("lit", "llvm-lit")
            .flatMap(name -> Executables.findAnyVersion(name).stream())
            .findFirst();
    if (lit.isEmpty() || Executables.findAnyVersion("FileCheck").isEmpty()) {
      return "It was not run, since `lit` or `FileCheck` is not installed.";
    }
    Stream<String> good =
        investigation.cells().stream()
            .filter(
                cell ->
                    cell.vary().equals(Variant.Axis.COMPILER.words())
                        && cell.outcome() == ReportJson.Result.PASSES)
            .map(ReportJson.Cell::value);
    List<String> compilers =
        Stream.concat(
                Stream.of(investigation.compiler().command().program()),
                Streams.findLast(good).stream())
            .toList();
    List<String> outcomes =
        investigation
            .executor()
            .map(
                compilers,
                compiler -> {
                  Step step =
                      Compiler.step(
                          List.of(
                              lit.get().toString(),
                              "--param",
                              "bin=" + toolFolder(investigation, compiler),
                              "--param",
                              "compiler=" + compiler,
                              "."));
                  // It may run the program, so it is confined like one.
                  Request request =
                      new Request(
                          files,
                          Map.of(),
                          List.of(step.asLaterTool()),
                          Duration.ofMinutes(1),
                          Optional.empty());
                  String output = investigation.variants().runner().run(request).output();
                  return (output.contains("PASS: ")
                          ? "passes"
                          : output.contains("FAIL: ") ? "fails" : "cannot be run")
                      + " with the tools of "
                      + Markdown.cell(compiler);
                });
    return "Under `lit` it " + String.join(", and ", outcomes) + ".";
  }

  /** A compiler may be a script that stands far from its {@code llc}. */
  private static Path toolFolder(Investigation investigation, String program)
      throws InterruptedException {
    Compiler asked =
        investigation
            .variants()
            .compiler(
                investigation.compiler().command().by(program), investigation.reduced().test());
    return folderOf(asked.tool("llc").orElse(program)).orElseThrow();
  }

  private static String forDejaGnu(ReducedCase reduced) {
    InterestingnessTest test = reduced.test();
    Command command = test.command().orElseThrow();
    String options =
        command.flags().stream()
            .filter(
                flag ->
                    !command.isSource(flag) && !flag.is(Command.ACTION) && !flag.is(Command.OUTPUT))
            .map(Flag::text)
            .collect(joining(" "));
    List<String> lines =
        new ArrayList<>(
            List.of(
                "dg-do " + (test.runsProgram() ? "run" : command.links() ? "link" : "compile")));
    if (command.links()
        && options.contains("-foffload")
        && !options.contains("-foffload=disable")) {
      lines.add(
          "dg-require-effective-target offload_"
              + (options.matches(".*(gcn|gfx).*") ? "gcn" : "nvptx"));
    }
    lines.add("dg-options " + forTcl(options));
    if (test.failure().isHang()) {
      lines.add("dg-timeout 10");
    }
    if (test.failure().kind().comparesOutput() && !reduced.source().text().contains("expected")) {
      reduced
          .transcript()
          .expected()
          .flatMap(output -> output.lines().findFirst())
          .ifPresent(line -> lines.add("dg-output " + forTcl(line.replaceAll("[^\\w ]", "."))));
    }
    return lines.stream()
            .map(line -> Text.encode(reduced.language().lineComment() + " { " + line + " }\n"))
            .collect(joining("", "", "\n"))
        + reduced.source().text();
  }

  private static String forTcl(String text) {
    return "\"" + text.replace('\n', ' ').replaceAll("[\\\\\"$\\[\\]{}]", "\\\\$0") + "\"";
  }
}
