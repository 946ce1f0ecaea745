package offcut.build;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.exec.Runner;
import offcut.oracle.Runs;
import offcut.store.format.CommandJson;
import offcut.toolchain.CompilerVersions;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Steps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From a build's command lines to its steps, and from its link to a command on sources. */
class BuildGraphTest {
  private static final Path HERE = Path.of("/p");

  private static String script(Command command) {
    return command.lines("reduced.c").stream().map(ShellWords::join).collect(joining("\n"));
  }

  private static Command whole(OpenLink link) {
    return link.command(link.withSources(), HERE);
  }

  @Test
  void eachFileHasItsLastStepAndAnArchiveAllItsMembers() {
    BuildGraph graph =
        Trees.graph(
            HERE,
            "cc -O0 -c a.c b.c",
            "cd sub && cc -O2 -c ../a.c -o ../a.o",
            "ar r k.a a.o",
            "ar r k.a b.o",
            "cp a.o c.o",
            "cc -E a.c -o a.i");
    assertEquals(
        List.of("-O2", "-O0"),
        graph.all(BuildStep.Compile.class).stream().map(step -> step.command().level()).toList());
    assertEquals(
        List.of(
            new BuildStep.Archive(
                Path.of("/p/k.a"), List.of(Path.of("/p/a.o"), Path.of("/p/b.o")))),
        graph.all(BuildStep.Archive.class));
    assertEquals(List.of(), graph.all(BuildStep.Link.class));
  }

  @Test
  void eachSourceKeepsItsCompilerItsFlagsAndItsEnvironment() throws Exception {
    OpenLink link =
        Trees.open(
            HERE,
            "g++ -MD -MF b.d -c b.cpp",
            "env A=1 gcc -O2 -fopenmp -c a.c",
            "gcc -DB -c a.c -o a2.o",
            "ar r k.a a.o a2.o",
            "g++ b.o k.a -lm -o app");
    assertEquals(
        """
        env A=1 gcc -O2 -fopenmp -c reduced.c -o reduced.o
        gcc -DB -c reduced-2.c -o reduced-2.o
        g++ -c reduced-3.cpp -o reduced-3.o
        g++ reduced-3.o reduced.o reduced-2.o -lm""",
        script(whole(link)));
  }

  @Test
  void aFlagGoesToTheStepsThatKnowItAndAStepGoesWithItsSource() throws Exception {
    Command command =
        whole(
            Trees.open(
                HERE,
                "nvcc -dc a.cu",
                "nvcc -dc b.cu",
                "gcc -c c.c",
                "nvcc -dlink a.o b.o -o d.o",
                "g++ a.o b.o c.o d.o -o app"));
    assertEquals(
        """
        nvcc -dc reduced.c -o reduced.o -G -O1
        gcc -c reduced-3.c -o reduced-3.o -O1
        nvcc -dlink reduced.o -o device-link-3.o -G -O1
        g++ reduced.o reduced-3.o device-link-3.o -lm -O1""",
        script(
            command.dropping(flag -> flag.name().equals("b.cu")).plus("-G", "-lm").atLevel("-O1")));
  }

  @Test
  void stepsMergeUnderTheFlagsOfAll() throws Exception {
    Command command =
        whole(
            Trees.open(HERE, "gcc -O2 -c a.c", "gcc -DB -O2 -c b.c", "g++ -O0 a.o b.o -lm -o app"));
    assertEquals(
        List.of(
            "gcc -O0 -O2 -DB reduced.c reduced-2.c -lm",
            "g++ -O0 -O2 -DB reduced.c reduced-2.c -lm"),
        Steps.merged(command).stream().map(BuildGraphTest::script).toList());
    assertEquals(command, CommandJson.of(command).toCommand());
  }

  @ParameterizedTest
  @ValueSource(strings = {"(/p/k.a)b.o", "/p/k.a(b.o)"})
  void aTraceTellsWhichMembersAreTaken(String line) throws Exception {
    OpenLink link =
        Trees.open(HERE, "cc -c m.c b.c lib.c", "ar r k.a b.o lib.o", "cc m.o k.a -o app");
    assertEquals(
        List.of("m.c", "b.c"), whole(link.takenIn("/usr/lib/crt1.o\n" + line + "\n")).sources());
    assertEquals(link, link.takenIn("the linker was not reached"));
  }

  @Test
  void aFailingLinkIsCutToTheMembersThatItNeeds() throws Exception {
    OpenLink link = Trees.open(HERE, "cc -c a.c b.c c.c d.c", "cc a.o b.o c.o d.o -o app");
    String error = "ld: multiple definition of `twice'";
    Runner linker =
        Runs.runner(
            (request, step) ->
                step.arguments().containsAll(List.of("/p/b.o", "/p/d.o"))
                    ? Runs.fails(1, error)
                    : Runs.OK);
    assertEquals(
        List.of("b.c", "d.c"),
        whole(link.failingPart(Diagnosis.of(error, 1), linker, 2).orElseThrow()).sources());
    assertEquals(Optional.empty(), link.failingPart(Diagnosis.of("error: another", 1), linker, 2));
  }

  @Test
  void aModuleComesBeforeItsUsers(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("a.f90"), "USE :: Grid\nend\n");
    Files.writeString(folder.resolve("m.f90"), "module grid\nend\n");
    assertEquals(
        List.of("m.f90", "a.f90"),
        whole(Trees.open(folder, "gfortran -c a.f90 m.f90", "gfortran a.o m.o -o app")).sources());
  }

  @ParameterizedTest
  @CsvSource({
    "cc -c a.c, COMPILE",
    "env A=1 ccache cc a.c /usr/lib/k.a, COMPILE",
    "llc a.bc, COMPILE",
    "cc a.c b.o, LINK",
    "cc -x c -c -, BUILD",
    "nice -n 1 make a.o, BUILD",
    "python build.py a.c, BUILD",
    "python wrapper.py -O2 -c a.c, COMPILE"
  })
  void aTypedCommandIsKnownByItsWords(String line, TypedCommand kind) {
    assertEquals(kind, TypedCommand.of(new BuildCommand(Text.words(line), HERE)));
  }

  @ParameterizedTest
  @CsvSource({
    "/usr/workspace/me/a.o, false",
    "/dev/shm/b/a.o, false",
    "/usr/lib64/libm.a, true",
    "/usr/local/cuda/lib64/k.a, true",
    "/dev/null, true"
  })
  void onlyThePlacesOfInstalledSoftwareAreTheSystems(Path file, boolean isOfTheSystem) {
    assertEquals(isOfTheSystem, SourceNames.isOfTheSystem(file));
  }

  @Test
  void anotherCompilerGetsTheDriverForEachStepsLanguage() throws Exception {
    Command command =
        whole(
            Trees.open(
                HERE,
                "gcc-12 -c a.c",
                "g++-12 -c b.cpp",
                "nvcc -c c.c",
                "g++-12 a.o b.o c.o -o app"));
    assertEquals(
        List.of("clang-19", "clang++-19", "nvcc", "clang++-19"),
        CompilerVersions.inPlaceOf(command, "clang++-19").steps().stream()
            .map(Invocation::program)
            .toList());
  }
}
