package offcut.trace;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.core.Text;
import offcut.detect.AsRun;
import offcut.detect.FailureClassifier;
import offcut.detect.FirstFailure;
import offcut.detect.RunOptions;
import offcut.detect.TestOptions;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.exec.local.LocalSite;
import offcut.exec.local.SiteOptions;
import offcut.exec.sandbox.SandboxOptions;
import offcut.lang.LanguageTable;
import offcut.lang.api.ProgramFile;
import offcut.lang.replay.Piece;
import offcut.oracle.InterestingnessTest;
import offcut.search.Tester;
import offcut.toolchain.Compiler;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Traces the programs in {@code resources/replays} with real compilers. Each goes wrong under
 * -DWRONG, in the piece whose line says HERE, and in the execution that its title names.
 */
class TracerIT {
  private static final Duration LIMIT = Duration.ofMinutes(1);
  private static final String ON_A_DEVICE =
      "-fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -L/usr/lib/llvm-16/lib";

  private static LocalSite site;

  @TempDir static Path folder;

  @BeforeAll
  static void open() throws IOException {
    site =
        new LocalSite(
            new SiteOptions(
                2, Map.of(), Optional.empty(), Optional.empty(), SandboxOptions.DEFAULT),
            note -> {});
  }

  @AfterAll
  static void close() throws IOException {
    site.close();
  }

  private static List<String> programsIn(String file) {
    return Splitter.on("==== ")
        .omitEmptyStrings()
        .splitToList(Text.resource(TracerIT.class, "/replays/" + file + ".txt"));
  }

  @TestFactory
  Stream<DynamicTest> eachProgramIsTracedAndReplayed() {
    return Stream.of(
            "gcc-12 -O1 -fopenmp -foffload=disable pieces.c",
            "g++-12 -O1 -fopenmp -foffload=disable pieces.cpp",
            "clang++-16 -O1 " + ON_A_DEVICE + " pieces.cpp",
            "gfortran-12 -O1 -fopenmp -foffload=disable pieces.F90",
            "gfortran-12 pieces.F")
        .flatMap(
            command ->
                programsIn(Iterables.getLast(Text.words(command))).stream()
                    .map(
                        program ->
                            DynamicTest.dynamicTest(
                                command + ": " + program.lines().findFirst().orElseThrow(),
                                () -> trace(command, program, site))));
  }

  @Test
  void aRecordingTravelsWithItsTestsWhereTheyShareNoFolder() throws Exception {
    trace("gcc-12 -fopenmp -foffload=disable pieces.c", programsIn("pieces.c").get(0), site::run);
  }

  @Test
  void aRegionOnADeviceIsRecordedOnTheHostAndCopiesItsOwnData() throws Exception {
    String replay =
        trace("clang-16 -O1 " + ON_A_DEVICE + " device.c", programsIn("device.c").get(0), site);
    assertTrue(
        replay.contains("omp target teams") && !replay.matches("(?s).*(enter data|alloc|nowait).*"),
        replay);
  }

  @Test
  void carriageReturnsAndAByteOrderMarkChangeNothing() throws Exception {
    for (String command :
        List.of(
            "gcc-12 -fopenmp -foffload=disable pieces.c",
            "gfortran-12 -fopenmp -foffload=disable pieces.F90")) {
      String program = programsIn(Iterables.getLast(Text.words(command))).get(0);
      trace(
          command, program.replace("\n", "\r\n").replaceFirst("\n", "\n\u00ef\u00bb\u00bf"), site);
    }
  }

  /** Returns the replay. */
  private static String trace(String line, String titled, Runner runner) throws Exception {
    String title = titled.lines().findFirst().orElseThrow();
    Source source = Source.of(titled.substring(titled.indexOf('\n') + 1));
    Files.write(folder.resolve(Iterables.getLast(Text.words(line))), source.bytes());
    Command failing = FamilyTable.parse(Text.words(line + " -DWRONG"), folder);
    RunOptions running =
        new RunOptions(
            Optional.of("env LD_LIBRARY_PATH=/usr/lib/llvm-16/lib ./a.out"),
            Optional.of(FamilyTable.parse(Text.words(line), folder)),
            Optional.empty(),
            Optional.empty(),
            0,
            2,
            Optional.empty(),
            Optional.empty());
    TestOptions options =
        new TestOptions(Optional.empty(), Optional.empty(), running, Map.of(), Map.of(), 1);
    Compiler compiler = Compiler.ask(failing, runner, LIMIT);
    try (Tester tester = new Tester(2, LanguageTable.forCommand(failing)::size, test -> {})) {
      Tracer tracer = new Tracer(runner, tester, Progress.NONE, place -> {}, workaround -> {});
      FirstFailure first =
          new FailureClassifier(
                  compiler, AsRun.UNKNOWN, source, options, Set.of(), tracer, Progress.NONE)
              .classify();
      Optional<Tracer.Replay> replay = tracer.replay(compiler, first, options);
      int marked =
          1 + Iterables.indexOf(source.text().lines().toList(), text -> text.contains("HERE"));
      assertEquals(
          Optional.of(marked + " in execution " + title.replaceFirst(".* ", "")),
          tracer
              .place()
              .map(place -> place.at().line() + " in execution " + place.execution().orElseThrow()),
          title);
      assertTrue(replay.isPresent(), title);
      return requireStandsAlone(replay.get());
    }
  }

  private static String requireStandsAlone(Tracer.Replay replay) throws InterruptedException {
    String text = replay.source().text();
    InterestingnessTest test = replay.test();
    Observation right =
        site.run(test.request(replay.source(), test.reference().orElseThrow().steps()));
    Observation wrong = test.observe(replay.source(), site);
    assertTrue(right.succeeded() && right.last().printed().lines().count() == 1, text);
    assertNotEquals(right.last().printed(), wrong.last().printed(), text);
    assertFalse(
        text.matches("(?s).*(struct|->|vector|template|%[a-z]{3}|type ?\\(|offcut).*"), text);
    assertTrue(text.length() < 1500, text);
    return text;
  }

  /**
   * No GPU is at hand, so this holds only that each source which a replay of a kernel needs
   * compiles.
   */
  @Test
  void theRecorderTheDriverAndTheReplayOfEachKernelCompile() throws Exception {
    String text = programsIn("kernels.cu").get(0).replaceFirst(".*\n", "");
    Files.writeString(folder.resolve("kernels.cu"), text);
    Command command = FamilyTable.parse(Text.words("nvcc -w -c kernels.cu"), folder);
    Compiler compiler = Compiler.ask(command, site, LIMIT);
    List<Piece> pieces =
        LanguageTable.forCommand(command)
            .pieces(new ProgramFile(compiler, 0, List.of(text), true, Set.of()))
            .stream()
            .filter(piece -> piece.isPossible() && !piece.outputs().isEmpty())
            .toList();
    assertEquals(
        List.of("FUNCTION Grow::operator()", "LAUNCH scan"),
        Lists.transform(pieces, piece -> piece.sort() + " " + piece.location().function()));
    for (Piece piece : pieces) {
      for (String source :
          List.of(
              piece.instrumented(),
              piece.drivers(Map.of(), Map.of()).get(0),
              piece.programs(Map.of(), Optional.empty()).get(0))) {
        Observation compiled =
            compiler.run(command.arguments(), Source.of(source), Optional.empty());
        assertTrue(compiled.succeeded(), compiled.output() + source);
      }
    }
  }
}
