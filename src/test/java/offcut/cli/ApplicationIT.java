package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A wrong value in a program of several files, with an input deck, a time loop and a check of its
 * own. A branch on {@code __OPTIMIZE__} stands for the compiler's fault.
 */
class ApplicationIT {
  private static final String GRID = "struct Grid { int n, step; double *u; };\n";

  private static final String MAIN =
      """
      #include <stdio.h>
      #include <stdlib.h>
      #include "grid.h"
      void heat(struct Grid *), cool(struct Grid *);
      int main(void) {
        struct Grid g;
        int steps;
        if (scanf("%d %d", &g.n, &steps) != 2) return 2;
        g.u = calloc(g.n, sizeof(double));
        for (g.step = 0; g.step < steps; g.step++) { heat(&g); cool(&g); }
        double total = 0;
        for (int i = 0; i < g.n; i++) total += g.u[i];
        free(g.u);
        if (total != 3200) { printf("check failed: %g\\n", total); return 1; }
      }
      """;

  private static final String HEAT =
      """
      #include "grid.h"
      void heat(struct Grid *g) {
      #pragma omp parallel for
        for (int i = 0; i < g->n; i++) g->u[i] += 3;
      }
      """;

  private static final String COOL =
      """
      #include "grid.h"
      void cool(struct Grid *g) {
      #pragma omp parallel for
        for (int i = 0; i < g->n; i++) {
          g->u[i] -= 1;
      #ifdef __OPTIMIZE__
          if (g->step >= 5) g->u[i] -= 1;
      #endif
        }
      }
      """;

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private Offcut.Run reduce(String options, String run, String command) throws Exception {
    Offcut.Run done =
        offcut.run(
            "--no-report -o out " + options,
            ObjectArrays.concat(
                new String[] {"--run", run, "--"}, command.split(" "), String.class));
    assertEquals(0, done.status(), done.err());
    return done;
  }

  private void assertFailsAlone() throws Exception {
    offcut.shell("find . -maxdepth 1 -type f ! -name '.*' -delete");
    assertEquals(1, offcut.execute("out/repro.sh").status());
  }

  @Test
  void theFileTheRegionAndItsExecutionAreNamedAndReplayed() throws Exception {
    offcut.write("grid.h", GRID);
    offcut.write("main.c", MAIN);
    offcut.write("heat.c", HEAT);
    offcut.write("cool.c", COOL);
    offcut.write("deck.in", "200 8\n");
    Offcut.Run run =
        reduce(
            "--only replay-region,self-check",
            "./a.out <deck.in",
            "gcc-12 -O2 -fopenmp main.c heat.c cool.c");
    assertTrue(run.err().contains("File: cool.c\n"), run.err());
    assertTrue(run.err().contains("Workaround: Compile cool.c with -O0"), run.err());
    JsonNode location = offcut.json("out/report.json").path("location");
    assertEquals("cool.c", location.path("file").asText());
    assertEquals(3, location.path("line").asInt());
    assertEquals("cool", location.path("function").asText());
    assertEquals(6, location.path("execution").asInt());
    assertTrue(location.path("workaround").asText().contains("-O0"), location.toString());
    String result = offcut.read("out/reduced.c");
    assertFalse(result.matches("(?s).*(scanf|heat|Grid|3200).*"), result);
    assertFailsAlone();

    assertEquals(0, offcut.run("resume out --max-time 1").status());
    assertEquals(location, offcut.json("out/report.json").path("location"));
  }

  @Test
  void aDeckThatTheProgramOpensItselfIsCopiedAndAnIdleFileIsNot() throws Exception {
    offcut.write(
        "a.c",
        """
        #include <stdio.h>
        int main(void) {
          int method = 0;
          FILE *deck = fopen("deck.in", "r"), *notes = fopen("private.txt", "r");
          if (deck && fscanf(deck, "%d", &method) != 1) return 2;
        #ifdef __OPTIMIZE__
          method *= 2;
        #endif
          printf("%d\\n", method);
        }
        """);
    offcut.write("deck.in", "4\n");
    offcut.write("private.txt", "not for the tracker\n");
    Offcut.Run run = reduce("--only delete-unused", "./a.out", "gcc-12 -O2 a.c");
    assertTrue(run.err().contains("The program reads deck.in, so"), run.err());
    assertEquals(Set.of("deck.in"), offcut.snapshot("out/deps").keySet());
    assertFailsAlone();
  }

  @Test
  void twoFilesThatFailOnlyTogetherAreBothNamed() throws Exception {
    for (String name : new String[] {"left", "idle", "right"}) {
      offcut.write(
          name + ".c",
          "int " + name + "(void) {\n#ifdef __OPTIMIZE__\nreturn 1;\n#endif\nreturn 0;\n}\n");
    }
    offcut.write(
        "main.c",
        """
        #include <stdio.h>
        int left(void), idle(void), right(void);
        int main(void) { idle(); printf("%d\\n", left() * right()); }
        """);
    Offcut.Run run =
        reduce("--only delete-unused", "./a.out", "gcc-12 -O2 main.c left.c idle.c right.c");
    assertTrue(run.err().contains("Files: left.c and right.c, which fail only"), run.err());
    assertEquals(
        "[\"left.c\",\"right.c\"]",
        offcut.json("out/report.json").path("location").path("files").toString());
  }

  @Test
  void aFortranFileUnderAMainInCEndsAsAFortranProgram() throws Exception {
    offcut.write(
        "main.c",
        """
        #include <stdio.h>
        void relax_(int *, double *);
        int main(void) {
          double u[50] = {0};
          int n = 50;
          for (int step = 0; step < 8; step++) relax_(&n, u);
          printf("%g\\n", u[7]);
        }
        """);
    offcut.write(
        "relax.F90",
        """
        subroutine relax(n, u)
          implicit none
        #ifdef SINGLE
          integer, parameter :: wp = 4
        #else
          integer, parameter :: wp = 8
        #endif
          integer, parameter :: fast = 1, speed = SPEED
          integer :: n, i
          real(wp) :: u(n)
          !$omp parallel do
          do i = 1, n
            u(i) = u(i) + speed * 1.0_wp
        #ifdef __OPTIMIZE__
            if (u(i) > 3) u(i) = u(i) + 1
        #endif
          end do
        end
        """);
    reduce(
        "--only replay-region,self-check",
        "./a.out",
        "gfortran-12 -O2 -fopenmp -DSPEED=fast main.c relax.F90");
    JsonNode location = offcut.json("out/report.json").path("location");
    assertEquals("relax.F90", location.path("file").asText());
    assertEquals(11, location.path("line").asInt());
    assertEquals(4, location.path("execution").asInt());
    assertTrue(offcut.read("out/reduced.F90").contains("!$omp parallel do"));
    assertFailsAlone();
  }

  /** Statements enough that the program is too large to leave to the passes. */
  private static String filler(String format) {
    return IntStream.range(0, 40).mapToObj(format::formatted).collect(Collectors.joining());
  }

  @Test
  void withNoReplayCLosesItsLaterStepsAndWhatNeverRan() throws Exception {
    offcut.write(
        "a.c",
        RunIT.OPTIMISED
            + "int main(void) {\nint total = 0, never = 0;\n"
            + "for (int step = 0; step < 5000; step++) {\n"
            + "if (total < 0) {\n"
            + filler("never += total * %d + 1;\n")
            + "}\ntotal += step > 5 ? optimised : 0;\nprintf(\"%d\\n\", total + never);\n}\n}\n");
    reduce("--only shorten-loop,delete-unrun", "./a.out", "gcc-12 -O2 a.c");
    String result = offcut.read("out/reduced.c");
    assertTrue(result.contains("step < 8;"), result);
    assertFalse(result.contains("never +="), result);
  }

  @Test
  void withNoReplayFortranLosesItsLaterStepsAndWhatNeverRan() throws Exception {
    offcut.write(
        "a.F90",
        "program steps\nimplicit none\ninteger :: total = 0, never = 0, step\n"
            + "do step = 1, 5000\nif (total < 0) then\n"
            + filler("never = never + total * %d\n")
            + "end if\n#ifdef __OPTIMIZE__\nif (step > 5) total = total + 1\n#endif\n"
            + "print *, total + never\ncall flush(6)\nend do\nend\n");
    reduce("--only shorten-loop,delete-unrun", "./a.out", "gfortran-12 -O2 a.F90");
    String result = offcut.read("out/reduced.F90");
    assertTrue(result.contains("do step = 1, 8\n"), result);
    assertFalse(result.contains("never = never"), result);
  }
}
