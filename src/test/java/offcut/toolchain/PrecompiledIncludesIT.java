package offcut.toolchain;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.local.LocalSite;
import offcut.exec.local.Sites;
import offcut.toolchain.command.Command;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrecompiledIncludesIT {
  @TempDir Path folder;

  /** The header warns whenever it is read. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "g++-12 -fopenmp",
        "clang++-19 -fopenmp --offload-arch=sm_60 --offload-device-only -nogpulib -nogpuinc"
      })
  void theIncludesAreReadOnceAndALostOneIsMissed(String driver) throws Exception {
    Files.writeString(folder.resolve("lib.h"), "#warning read\ninline int one() { return ONE; }\n");
    Files.writeString(folder.resolve("a.cpp"), "");
    Command command = FamilyTable.parse(Text.words(driver + " -I. -S a.cpp"), folder);
    String use = "int f() {\nint x;\n#pragma omp target map(x)\nx = one();\nreturn x; }\n";
    String includes = "#define ONE 1\n#include <lib.h>\n";
    try (LocalSite site = Sites.local()) {
      Compiler compiler = Compiler.ask(command, site, Duration.ofMinutes(1));
      Runner runner =
          new PrecompiledIncludes(
              "a.cpp",
              compiler
                  .family()
                  .fastTests()
                  .precompilation(command, compiler.jobs(command))
                  .orElseThrow(),
              site);
      Request plain =
          new Request(
              "a.cpp",
              Source.of(includes + use),
              List.of(Compiler.step(command)),
              Duration.ofMinutes(1));
      assertTrue(site.run(plain).output().contains("read"));

      Observation precompiled = runner.run(plain);
      assertTrue(
          precompiled.succeeded() && !precompiled.output().contains("read"), precompiled.output());
      assertTrue(
          runner
              .run(plain.withFile("a.cpp", includes + "oops\n"))
              .output()
              .contains("a.cpp:3:1: error"));
      assertFalse(runner.run(plain.withFile("a.cpp", use)).succeeded());
    }
  }
}
