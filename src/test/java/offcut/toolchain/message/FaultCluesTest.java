package offcut.toolchain.message;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultCluesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "3.\ta.cpp:7:6: Generating code for declaration 'ns::smooth'",
        "In function: __omp_offloading_fd01_1a__Z6smoothPdi_l12",
        "2.\tRunning pass 'NVPTX DAG->DAG Pattern Instruction Selection' on function '@smooth'",
        "    inlined from 'smooth' at a.c:3:5:"
      })
  void aFunctionIsKnownByEachWayOfNamingIt(String line) {
    assertTrue(FaultClues.in(line).namesFunction("smooth"));
    assertFalse(FaultClues.in(line).namesFunction("smoo"));
  }

  @Test
  void aStackDumpGivesItsInnermostEntryFirst() {
    FaultClues clues =
        FaultClues.in(
            """
            a.cpp:2:1: warning: unused
            Stack dump:
            0.\tProgram arguments: clang -cc1 b.cpp:9
            1.\ta.cpp:30:6: LLVM IR generation of declaration 'outer'
            2.\t./pair.hpp:7:31: Generating code for declaration 'S<double>::at'
            """);
    assertEquals(
        List.of(new SourceLine("./pair.hpp", 7), new SourceLine("a.cpp", 30)), clues.lines());
    assertTrue(clues.isOfFrontEnd());
  }

  @Test
  void anErrorComesBeforeItsCallersWhereverTheyArePrinted() {
    FaultClues clues =
        FaultClues.in(
            """
            In file included from a.cpp:1:
            a.cpp:12:4:   required from here
            lib.h:5:9: error: no match
            """);
    assertEquals(List.of(new SourceLine("lib.h", 5), new SourceLine("a.cpp", 12)), clues.lines());
    assertFalse(clues.isOfFrontEnd());
    assertTrue(clues.isReportedBy("b.cpp:1:1: error: no match"));
    assertFalse(clues.isReportedBy("b.cpp:1:1: error: no such name"));
  }

  @Test
  void nvccsLinesAndTheLineOfARegionAreRead() {
    assertEquals(List.of(new SourceLine("a.cu", 11)), FaultClues.in("a.cu(11): error: no").lines());
    assertEquals(
        List.of(new SourceLine("", 93)),
        FaultClues.in(
                "fatal error: error in backend: no\nIn function: __omp_offloading_fe_21__Z4_l2fv_l93")
            .lines());
  }

  @Test
  void aLinksErrorNamesItsSymbol() {
    assertEquals(Optional.of("sqrtf"), FaultClues.in("unresolved symbol sqrtf").missingSymbol());
    assertEquals(Optional.empty(), FaultClues.in("a.c:1:1: error: no").missingSymbol());
  }

  @Test
  void theParsersTokenIsThePlaceOnlyInsideAStatement() {
    String dump =
        "1.\ta.cpp:11:21: current parser token '%s'\n2.\ta.cpp:5:22: parsing function body 'f'\n3.\ta.cpp:5:22: in compound statement ('{}')\n";
    assertEquals(11, FaultClues.in(dump.formatted(";")).lines().get(0).line());
    assertEquals(5, FaultClues.in(dump.formatted("return")).lines().get(0).line());
  }
}
