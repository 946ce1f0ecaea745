package offcut.experiment.advice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.URLDecoder;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import offcut.check.FaultVerdict;
import offcut.core.Source;
import offcut.exec.ParallelExecutor;
import offcut.exec.Runner;
import offcut.experiment.Budget;
import offcut.experiment.Experiment;
import offcut.experiment.Investigation;
import offcut.experiment.ReducedCase;
import offcut.experiment.Transcript;
import offcut.experiment.VariantRunner;
import offcut.experiment.WorkaroundList;
import offcut.lang.LanguageTable;
import offcut.lang.api.Language;
import offcut.oracle.Runs;
import offcut.reduce.Fakes;
import offcut.reduce.KnownFailure;
import offcut.store.format.ReportJson;
import offcut.toolchain.blame.Blame;
import org.junit.jupiter.api.Test;

/**
 * The advice on a failure of a fake GCC, which crashes while its predicate holds of a command line.
 */
class AdviceTest {
  private static final Source SOURCE = Source.of("int a;\n");

  private static Investigation investigation(
      String line, Predicate<String> crashes, ReportJson.Cell... cells) {
    Runner runner =
        Runs.runner(
            (request, step) -> {
              String words = String.join(" ", step.lines().get(0));
              if (words.contains("-###") || words.contains("--version")) {
                return Runs.prints(
                    "COLLECT_GCC " + step.lines().get(0).get(0).replaceAll("\\D", "") + ".1.0");
              }
              return crashes.test(words) ? Runs.SEGFAULT : Runs.OK;
            });
    KnownFailure known = Fakes.known(line);
    Language language = LanguageTable.forFile("a.c");
    Transcript transcript =
        new Transcript("", Optional.empty(), "gcc-12 (Debian 12.2.0-14) 12.2.0");
    return new Investigation(
        new ReducedCase(
            SOURCE,
            "reduced.c",
            language,
            known.constraints(),
            known.shortest(),
            transcript,
            1,
            List.of(),
            List.of(),
            FaultVerdict.unknown("nothing was checked"),
            Map.of()),
        Optional.of(
            new Investigation.Original(
                SOURCE,
                known.original(),
                Optional.empty(),
                new WorkaroundList((found, patch) -> {}))),
        Blame.of(false, line.contains("-Wa,") ? Blame.Stage.ASSEMBLER : Blame.Stage.OPTIMISER, ""),
        List.of(),
        new VariantRunner(runner, language, 1),
        new ParallelExecutor(1),
        new Budget(Duration.ZERO),
        List.of(new Experiment.Result(List.of(), Map.of("matrix", List.of(cells)))));
  }

  private static ReportJson.Cell cell(String vary, String value, boolean passes) {
    return new ReportJson.Cell(
        vary, value, passes ? ReportJson.Result.PASSES : ReportJson.Result.FAILS, "", List.of());
  }

  @Test
  void aWorkaroundIsOneThatPassesAndOneWithACostComesLast() throws Exception {
    Investigation crash =
        investigation(
            "gcc-12 -O2 -c a.c",
            line -> !line.matches(".*(-O1|-fno-inline|-ffp-contract).*"),
            cell("opt", "-O1", true),
            cell("opt", "-O3", true));
    assertEquals(
        "- Add `-fno-inline`.\n- Compile with `-O1`.\n- Add `-ffp-contract=off`. This changes how floating-point code behaves.",
        new Workarounds().run(crash).markdown().get(2));
  }

  @Test
  void whereNothingPassesNoWorkaroundIsGiven() throws Exception {
    assertEquals(
        List.of(),
        new Workarounds()
            .run(investigation("gcc-12 -c a.c", line -> true))
            .json()
            .get("workarounds"));
  }

  @Test
  void theVersionsAroundTheUsersAreOrderedByTheirNumbers() throws Exception {
    Investigation crash =
        investigation(
            "gcc-12 -c a.c",
            line -> true,
            cell("compiler", "gcc-13", true),
            cell("compiler", "gcc-12", false),
            cell("compiler", "gcc-9", true),
            cell("compiler", "gcc-10", false));
    Experiment.Result result = new VersionRange().run(crash);
    assertEquals(
        new ReportJson.Versions(Optional.of("gcc-9"), Optional.of("gcc-10"), Optional.of("gcc-13")),
        result.json().get("versions"));
  }

  @Test
  void theScriptForBisectionNamesWhatABuildOfGccMakes() throws Exception {
    Investigation crash = investigation("cc -c a.c", line -> true);
    String ofHost = BisectScript.of(crash.reduced(), crash.compiler(), crash.blame()).orElseThrow();
    assertTrue(ofHost.contains("\ngcc -c reduced.c\n") && !ofHost.contains("DEVICE_BUILD"), ofHost);
    Blame onDevice = Blame.of(true, Blame.Stage.BACK_END, "");
    assertTrue(
        BisectScript.of(crash.reduced(), crash.compiler(), onDevice)
            .orElseThrow()
            .contains("make -C \"$DEVICE_BUILD\" install"));
  }

  @Test
  void aFailureOfTheAssemblerIsTestedThatFar() throws Exception {
    String test =
        new RegressionTest()
            .run(investigation("gcc-12 -Wa,-g -c a.c", line -> true))
            .files()
            .get("regression/reduced.c");
    assertTrue(test.startsWith("// { dg-do assemble }"), test);
  }

  @Test
  void theLinkToCompilerExplorerHoldsTheSourceAndTheFlags() throws Exception {
    String link =
        (String)
            new ExplorerLink()
                .run(investigation("gcc-12 -O2 -c a.c -o a.o", line -> true))
                .json()
                .get("compiler_explorer");
    String state = URLDecoder.decode(link.replace("https://godbolt.org/clientstate/", ""), UTF_8);
    assertEquals(
        "{\"sessions\":[{\"id\":1,\"language\":\"c\",\"source\":\"int a;\\n\",\"compilers\":[{\"id\":\"cg122\",\"options\":\"-O2\"}]}]}",
        new String(Base64.getDecoder().decode(state), UTF_8));
  }

  @Test
  void gccsTestIsForDejaGnuWithItsFlagsQuotedForTcl() throws Exception {
    assertEquals(
        Map.of(
            "regression/reduced.c",
            "// { dg-do compile }\n// { dg-options \"-O2 -DA=\\[1\\]\" }\n\nint a;\n"),
        new RegressionTest()
            .run(investigation("gcc-12 -O2 '-DA=[1]' -c a.c -o a.o", line -> true))
            .files());
  }
}
