package offcut.exec.local;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Step;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForkServersIT {
  private static final Step JOB =
      Compiler.step(List.of("clang-19", "-cc1", "-S", "a.c", "-o", "a.s")).forked();
  private static final String CRASH = "#pragma clang __debug crash\n";

  private static Observation compile(String text, Duration timeout, LocalSite site)
      throws Exception {
    return site.run(new Request("a.c", Source.of(text), List.of(JOB), timeout).wanting("a.s"));
  }

  /**
   * Forks share their parent's addresses, so two backtraces are equal only once the server is up.
   */
  private static void awaitServer(LocalSite site) throws Exception {
    String before = "";
    for (int tries = 0; tries < 2000; tries++) {
      String output = compile(CRASH, Duration.ofMinutes(1), site).output();
      if (output.equals(before)) {
        return;
      }
      before = output;
    }
    fail("no job was forked");
  }

  @Test
  void aForkEndsAsTheCompilerDoes() throws Exception {
    try (LocalSite site = Sites.local()) {
      Observation plainCrash = compile(CRASH, Duration.ofMinutes(1), site);
      awaitServer(site);
      Observation forkedCrash = compile(CRASH, Duration.ofMinutes(1), site);
      assertEquals(plainCrash.status(), forkedCrash.status());
      assertEquals(Diagnosis.of(plainCrash), Diagnosis.of(forkedCrash));

      assertTrue(
          compile("int answer = 42;", Duration.ofMinutes(1), site)
              .file()
              .orElseThrow()
              .contains("answer"));
      Observation invalid = compile("int a = b;", Duration.ofMinutes(1), site);
      assertEquals(1, invalid.status());
      assertTrue(invalid.output().contains("a.c:1:9: error"), invalid.output());
    }
  }

  @Test
  void noProcessOutlivesItsTestOrItsSite(@TempDir Path folder) throws Exception {
    // To open a pipe that nothing writes to blocks for ever.
    Path pipe = folder.resolve("pipe.h");
    assertEquals(0, new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor());
    List<ProcessHandle> servers;
    try (LocalSite site = Sites.local()) {
      awaitServer(site);
      servers = ProcessHandle.current().children().filter(ForkServersIT::isClang).toList();
      assertEquals(1, servers.size());
      assertTrue(compile("#include \"" + pipe + "\"\n", Duration.ofMillis(300), site).wasStopped());
      for (ProcessHandle fork : servers.get(0).descendants().toList()) {
        fork.onExit().get(1, TimeUnit.MINUTES);
      }
    }
    servers.get(0).onExit().get(1, TimeUnit.MINUTES);
  }

  private static boolean isClang(ProcessHandle process) {
    return process.info().command().orElse("").contains("clang");
  }
}
