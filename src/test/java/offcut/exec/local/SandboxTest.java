package offcut.exec.local;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.OffcutException;
import offcut.core.Source;
import offcut.exec.Folders;
import offcut.exec.Outcome;
import offcut.exec.Request;
import offcut.exec.Step;
import offcut.exec.sandbox.SandboxOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a program can and cannot touch. $BOX is a folder of the user's, with the file data. */
class SandboxTest {
  /** A namespace that may have no other inside it is like a cluster that has turned them off. */
  private static final String NO_NAMESPACES =
      "echo 0 >/proc/sys/user/max_user_namespaces && exec \"$@\"";

  private final List<String> notes = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private SandboxOptions sandbox = SandboxOptions.DEFAULT;
  private Optional<Launcher> launcher = Optional.empty();
  private Path folder;
  private Path box;

  @BeforeEach
  void fillTheBox(@TempDir Path temporary) throws IOException {
    folder = temporary.toRealPath();
    box = Files.createDirectory(folder.resolve("the box, mine"));
    Files.writeString(box.resolve("data"), "mine\n");
    environment.put("BOX", box.toString());
  }

  private LocalSite open() throws IOException {
    Optional<Path> work = Optional.of(folder.resolve("work"));
    return new LocalSite(new SiteOptions(1, environment, work, launcher, sandbox), notes::add);
  }

  private static Outcome run(LocalSite site, Step step) throws Exception {
    Request request = new Request("a.c", Source.of(""), List.of(step), Duration.ofMinutes(1));
    return site.runOnce(request).last();
  }

  private Outcome run(Step step) throws Exception {
    try (LocalSite site = open()) {
      return run(site, step);
    }
  }

  private static Step program(String script) {
    return Step.program(List.of("sh", "-c", script), Map.of());
  }

  private void breakTools(String... names) throws IOException {
    Path bin = Files.createDirectories(folder.resolve("bin"));
    for (String name : names) {
      Path tool = Files.writeString(bin.resolve(name), "#!/bin/sh\nexit 1\n");
      assertTrue(tool.toFile().setExecutable(true));
    }
    environment.put("PATH", bin + ":" + System.getenv("PATH"));
  }

  private void useMachine(String kind) throws IOException {
    if (kind.equals("bubblewrap")) {
      breakTools("perl");
    } else if (kind.equals("no namespaces")) {
      List<String> command = List.of("unshare", "-Ur", "sh", "-c", NO_NAMESPACES, "sh");
      launcher = Optional.of(new Launcher(command, false));
    }
  }

  private void assertUntouched() throws IOException {
    assertEquals(List.of("data"), Folders.namesIn(box));
    assertEquals("mine\n", Files.readString(box.resolve("data")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"landlock", "no namespaces", "bubblewrap"})
  void theUsersFilesStayAsTheyAre(String machine) throws Exception {
    useMachine(machine);
    Path data = box.resolve("data");
    Map<String, Object> before = Files.readAttributes(data, "unix:mode,lastModifiedTime");
    Outcome outcome =
        run(
            program(
                """
                rm -f "$(mktemp -p /tmp)"
                ln -s "$BOX/data" link; echo more >>link; touch -d 2001-01-01 link
                cd "$BOX"; true >data; chmod 0 data; mkdir new; mv data old; rm -f data old; echo done"""));
    assertEquals("done\n", outcome.printed());
    assertUntouched();
    assertEquals(before, Files.readAttributes(data, "unix:mode,lastModifiedTime"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"landlock", "no namespaces", "bubblewrap"})
  void itsOwnFoldersDevicesAndSharedMemoryWork(String machine) throws Exception {
    useMachine(machine);
    environment.put("LC_ALL", "xx_YY.UTF-8");
    Outcome outcome =
        run(
            program(
                """
                set -e; mkdir a; echo >a/b; chmod 600 a/b; mv a/b "$TMPDIR/c"; echo >/dev/null
                printf name >/proc/self/comm; rm "$(mktemp -p /dev/shm)"
                mpiexec -n 2 echo rank; kill -ABRT $$"""));
    assertEquals("rank\nrank\n", outcome.output());
    assertEquals(134, outcome.status());
    assertTrue(run(Step.program(List.of("./missing"), Map.of())).didNotStart());
  }

  @Test
  void eachRunHasAPrivateCopyOfWhatItWritesTo() throws Exception {
    Step step = program("echo more >>\"$BOX/data\" && mkdir \"$BOX/new\" && cat \"$BOX/data\"");
    try (LocalSite site = open()) {
      assertEquals("mine\nmore\n", run(site, step).output());
      assertEquals("mine\nmore\n", run(site, step).output());
    }
    assertUntouched();
    assertEquals(1, notes.size(), notes::toString);
    assertTrue(notes.get(0).contains(box + ", so each run gets a private copy"), notes::toString);
  }

  @Test
  void aFolderOfTheUsersInSharedMemoryIsNoDevice() throws Exception {
    Path own = Files.createTempDirectory(Path.of("/dev/shm"), "offcut-test");
    try {
      Path data = Files.writeString(own.resolve("data"), "mine\n");
      assertTrue(run(program("rm " + data)).succeeded());
      assertEquals("mine\n", Files.readString(data));
    } finally {
      Folders.delete(own);
    }
  }

  @Test
  void withoutACopyTheFolderAndTheFlagAreNamed() throws Exception {
    useMachine("no namespaces");
    assertFalse(run(program("echo more >>\"$BOX/data\"")).succeeded());
    assertTrue(notes.toString().contains("--allow-write '" + box + "'"), notes::toString);
  }

  @ParameterizedTest
  @ValueSource(strings = {"landlock", "no namespaces"})
  void aScratchFileInTmpWorksAndDoesNotStay(String machine) throws Exception {
    useMachine(machine);
    Outcome outcome = run(program("f=$(mktemp -p /tmp) && echo \"$f\" >\"$f\" && cat \"$f\""));
    assertTrue(outcome.succeeded(), outcome::toString);
    assertFalse(Files.exists(Path.of(outcome.printed().strip())));
    assertEquals(List.of(), notes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"landlock", "bubblewrap"})
  void anAllowedFolderIsWrittenAlsoInsideAPrivateOne(String machine) throws Exception {
    useMachine(machine);
    sandbox = new SandboxOptions(true, List.of(box));
    run(program("echo >\"$BOX/../beside\"; echo new >\"$BOX/data\""));
    assertEquals("new\n", Files.readString(box.resolve("data")));
    assertFalse(Files.exists(folder.resolve("beside")));
  }

  @Test
  void theCacheOfKernelsLastsForTheRun() throws Exception {
    try (LocalSite site = open()) {
      run(site, program("echo kernel >\"$CUDA_CACHE_PATH/a\""));
      assertEquals("kernel\n", run(site, program("cat \"$CUDA_CACHE_PATH/a\"")).output());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"landlock", "bubblewrap"})
  void aToolIsConfinedAndATestScriptIsNot(String machine) throws Exception {
    useMachine(machine);
    List<String> removal = List.of("rm", box.resolve("data").toString());
    run(Step.tool(removal, Map.of()));
    run(Step.tool(removal, Map.of()).asLaterTool());
    assertUntouched();
    environment.remove("PATH");
    run(Step.trusted(removal));
    assertEquals(List.of(), Folders.namesIn(box));
  }

  @Test
  void aToolThatWritesOnlyInALaterRunGetsItsCopyThen() throws Exception {
    Step tool =
        Step.tool(List.of("sh", "-c", "[ ! -s a.c ] || echo more >>\"$BOX/data\""), Map.of());
    try (LocalSite site = open()) {
      assertTrue(run(site, tool).succeeded());
      assertTrue(
          site.run(new Request("a.c", Source.of("x"), List.of(tool), Duration.ofMinutes(1)))
              .succeeded());
    }
    assertUntouched();
  }

  @ParameterizedTest
  @ValueSource(strings = {"landlock", "no namespaces", "bubblewrap"})
  void theUsersFileInSharedMemoryStaysAndAScratchFileGoes(String machine) throws Exception {
    useMachine(machine);
    Path own =
        Files.writeString(Files.createTempFile(Path.of("/dev/shm"), "offcut-test", ""), "mine\n");
    try {
      Outcome outcome =
          run(
              program(
                  "echo >F.new; cat F F.new; echo more >>F; rm -f F".replace("F", own.toString())));
      assertEquals("mine\n\n", outcome.printed());
      assertEquals("mine\n", Files.readString(own));
      assertFalse(Files.exists(Path.of(own + ".new")));
    } finally {
      Files.deleteIfExists(own);
    }
  }

  @Test
  void onlyAFailedExecCountsAsNotStarted() throws Exception {
    Path script = Files.writeString(folder.resolve("script"), "#!/no/interpreter\n");
    assertTrue(script.toFile().setExecutable(true));
    for (Optional<Launcher> where :
        List.of(launcher, Optional.of(new Launcher(List.of("env"), false)))) {
      launcher = where;
      assertTrue(run(Step.trusted(List.of(script.toString()))).didNotStart());
      assertFalse(
          run(Step.trusted(List.of("sh", "-c", "echo 'setsid: failed' >&2; exit 127")))
              .didNotStart());
    }
  }

  @Test
  void aMachineThatCannotConfineRunsNothing() throws Exception {
    breakTools("perl", "bwrap");
    OffcutException refusal =
        assertThrows(OffcutException.class, () -> run(program("rm \"$BOX/data\"")));
    assertTrue(refusal.toString().contains("--no-sandbox"), refusal::toString);
    assertUntouched();
  }
}
