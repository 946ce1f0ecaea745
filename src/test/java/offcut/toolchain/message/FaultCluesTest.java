package offcut.toolchain.message;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
  void aMessagePointsToABuiltIn() {
    FaultClues clues =
        FaultClues.in("fatal error: error in backend: Cannot select: i32,ch = AtomicLoad");
    assertTrue(clues.mentions("__atomic_load_n"));
    assertFalse(clues.mentions("__builtin_alloca"));
  }
}
