package offcut.toolchain.message;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Optional;
import offcut.exec.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The messages of runtimes that need a device, and so are tested from text in their formats. */
class RunMessagesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      Memory access fault by GPU node-2 (Agent handle: 0x55d) on address 0x7f00. | Memory access fault by GPU
      Queue 0x7f aborting with error : HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION: x | HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION
      libgomp: cuCtxSynchronize error: an illegal memory access was encountered | an illegal memory access was encountered
      libgomp: Trying to map into device [0x7ffc10..0x7ffc30) object | libgomp: Trying to map into device [ADDRESS..ADDRESS) object
      omptarget fatal error 1: failure of target construct while offloading is mandatory | omptarget fatal error N: failure of target construct while offloading is mandatory
      a.cu:7: void k(): block: [0,0,0], thread: [3,0,0] Assertion `i < 2` failed. | Assertion `i < 2' failed
      fatal Fortran runtime error(a.f90:7): Assign: mismatching ranks (1 != 2) | Assign: mismatching ranks (N != N)
      ==71==ERROR: AddressSanitizer: heap-use-after-free on address 0x602 | AddressSanitizer: heap-use-after-free
      """)
  void aMessageLosesWhatChanges(String line, String signature) {
    Outcome run =
        new Outcome(Outcome.Ending.ITSELF, 1, "starting\n", line + "\n", Duration.ZERO, 0);
    assertEquals(Optional.of(signature), RunMessages.abortOf(run).map(Signature::text));
  }

  @Test
  void aSelfCheckIsTheLineThatAGoodRunLacks() {
    assertEquals(
        Optional.of("errors: N at FILE:N"),
        RunMessages.selfCheck(
            "no error yet\nerrors: 3 at t/a.c:9\nbye 2\n",
            "no error yet\nerrors: 0 at t/a.c:9\nbye 1\n"));
    assertTrue(RunMessages.hasLine("got 0a3f, -1.5e3 and nan", "got N, N and N"));
  }

  @Test
  void aStopIsToldByItsCode() {
    assertEquals(
        Optional.of("Fortran STOP: code 8"),
        RunMessages.selfCheck(
            "Fortran STOP: code 8\n\nIEEE arithmetic exceptions signaled: INEXACT\n", ""));
    assertEquals(
        Optional.of("ERROR STOP 12"),
        RunMessages.selfCheck(
            "ERROR STOP 12\n\nError termination. Backtrace:\n#0  0x7f65 in ???\n", ""));
    assertTrue(RunMessages.hasLine("1.5\nSTOP 8\n", "STOP 8"));
    assertFalse(RunMessages.hasLine("1.5\nSTOP 1\n", "STOP 8"));
  }
}
