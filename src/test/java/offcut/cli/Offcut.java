package offcut.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import offcut.exec.Folders;

/** Runs the real program, through its launcher, in a folder. */
record Offcut(Path folder) {
  static final String NVPTX =
      "-O2 -fopenmp --offload-arch=sm_60 --offload-device-only -nogpulib -nogpuinc -S -o out.s";
  static final String GCC = "gcc-12 -O1 -fopenacc -S -o out.s";

  static final String LARGE_HEADERS =
      "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n";

  /** Crashes {@link #GCC}. */
  static final String ARRAY_REDUCTION =
      """
      int unrelated(int a) { return a * 2; }
      void sum(int n, const double *v) {
        double total[3] = {0};
      #pragma acc parallel loop num_gangs(32) \\
          reduction(+ : total)
        for (int i = 0; i < n; i++)
          total[i % 3] += v[i];
      }
      """;

  /** With -Doffcut.launcher=PATH the tests run another release, to show that they fail there. */
  static final String LAUNCHER =
      Path.of(System.getProperty("offcut.launcher", "offcut")).toAbsolutePath().toString();

  /** How a process ended. */
  record Run(int status, String out, String err) {}

  static List<String> words(String line) {
    return Splitter.on(' ').omitEmptyStrings().splitToList(line);
  }

  /** Waits for a condition, for far longer than it should take. */
  static void await(BooleanSupplier condition) throws InterruptedException {
    for (int waits = 0; !condition.getAsBoolean(); waits++) {
      assertTrue(waits < 3000, "it never happened");
      Thread.sleep(20);
    }
  }

  /** A process that is dead but not yet reaped has no command line. */
  static boolean isRunning(String pid) {
    try {
      return Files.readAllBytes(Path.of("/proc", pid, "cmdline")).length > 0;
    } catch (IOException gone) {
      return false;
    }
  }

  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text, ISO_8859_1);
  }

  void script(String name, String lines) throws IOException {
    assertTrue(write(name, "#!/bin/sh\n" + lines + "\n").toFile().setExecutable(true));
  }

  String read(String name) throws IOException {
    return Files.readString(folder.resolve(name), ISO_8859_1);
  }

  JsonNode json(String name) throws IOException {
    return new ObjectMapper().readTree(folder.resolve(name).toFile());
  }

  /** The relative name of the first file in a folder whose name ends like this. */
  String find(String within, String ending) throws IOException {
    return Folders.filesUnder(folder.resolve(within)).stream()
        .map(file -> folder.relativize(file).toString())
        .filter(name -> name.endsWith(ending))
        .findFirst()
        .orElseThrow();
  }

  Process start(String line, String... more) throws IOException {
    return spawn(
        Streams.concat(Stream.of(LAUNCHER), words(line).stream(), Stream.of(more)).toList());
  }

  /** Starts offcut behind some words, such as a call of env. */
  Process startBehind(String wrapper, String line, String... more) throws IOException {
    return spawn(
        Stream.concat(words(wrapper + " " + LAUNCHER + " " + line).stream(), Stream.of(more))
            .toList());
  }

  Run run(String line, String... more) throws IOException, InterruptedException {
    return finish(start(line, more));
  }

  Run execute(String line, String... more) throws IOException, InterruptedException {
    return finish(spawn(Stream.concat(words(line).stream(), Stream.of(more)).toList()));
  }

  /** Runs offcut behind some words, such as a call of env. */
  Run runBehind(String wrapper, String line, String... more)
      throws IOException, InterruptedException {
    return finish(startBehind(wrapper, line, more));
  }

  /** Runs a shell line that must succeed. */
  void shell(String script) throws IOException, InterruptedException {
    Run run = execute("sh -c", script);
    assertEquals(0, run.status(), run.err());
  }

  /** The text of each file below a folder. */
  Map<String, String> snapshot(String within) throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (Path file : Folders.filesUnder(folder.resolve(within))) {
      files.put(
          folder.resolve(within).relativize(file).toString(), Files.readString(file, ISO_8859_1));
    }
    return files;
  }

  /** Reduces, checks that {@code repro.sh} shows the message, and returns the result. */
  String reduce(String message, String line, String... more)
      throws IOException, InterruptedException {
    Run run = run("-o out --no-report " + line, more);
    assertEquals(0, run.status(), run.err());
    Run again = execute("out/repro.sh");
    assertNotEquals(0, again.status());
    assertTrue(again.err().contains(message), again.err());
    return read(
        run.out()
            .lines()
            .filter(path -> path.startsWith("Result:"))
            .findFirst()
            .orElseThrow()
            .substring("Result:".length())
            .strip());
  }

  Run finish(Process process) throws IOException, InterruptedException {
    try {
      assertTrue(process.waitFor(10, TimeUnit.MINUTES), "it hangs");
      return new Run(process.exitValue(), read(".out"), read(".err"));
    } finally {
      process.destroyForcibly();
    }
  }

  private Process spawn(List<String> command) throws IOException {
    ProcessBuilder builder =
        // A job in the background ignores SIGINT, and so would all that it starts.
        new ProcessBuilder(
                Stream.concat(Stream.of("env", "--default-signal"), command.stream()).toList())
            .directory(folder.toFile())
            .redirectOutput(folder.resolve(".out").toFile())
            .redirectError(folder.resolve(".err").toFile());
    builder.environment().put("TMPDIR", Files.createDirectories(folder.resolve("tmp")).toString());
    builder.environment().put("LLVM_DISABLE_SYMBOLIZATION", "1");
    return builder.start();
  }
}
