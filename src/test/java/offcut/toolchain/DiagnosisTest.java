package offcut.toolchain;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Set;
import java.util.stream.IntStream;
import offcut.toolchain.message.Diagnostics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Signatures, from text in the compilers' formats. */
class DiagnosisTest {
  private static final String SELECT =
      "fatal error: error in backend: Cannot select: %s\nIn function: %s\nclang: error: clang frontend command failed with exit code 70\n";

  private static Diagnosis of(String output) {
    return Diagnosis.of(output, 1);
  }

  private static Diagnosis segfault(String... names) {
    String frames =
        IntStream.range(0, names.length)
            .mapToObj(
                i ->
                    (i + 2)
                        + "  libLLVM.so.19.1 0x00007f"
                        + names.length
                        + i
                        + " "
                        + names[i]
                        + "(int) const + "
                        + names.length
                        + "\n")
            .collect(joining());
    return of(
        "Stack dump:\n0.\tProgram arguments: clang a.c\n0  libLLVM.so.19.1 0x00007f01 llvm::sys::PrintStackTrace(int) + 54\n1  libc.so.6 0x00007f02\n"
            + frames);
  }

  @Test
  void aSelectionFailureIsItsOperationAndTypes() {
    Diagnosis original = of(SELECT.formatted("0xa26b5e0: i64,ch = stacksave 0xaa2e0a0", "_Z1fv"));
    assertEquals("Cannot select: i64,ch = stacksave", original.signature().text());
    assertTrue(
        of(SELECT.formatted("t7: i64,ch = stacksave t0, a.c:3:1", "_Z1gv")).isSameAs(original));
    assertFalse(of(SELECT.formatted("t7: i32,ch = stacksave t0", "_Z1fv")).isSameAs(original));
    assertFalse(of(SELECT.formatted("t7: ch = stackrestore t0", "_Z1fv")).isSameAs(original));
  }

  @Test
  void wordsInAMessageCount() {
    String message =
        "fatal error: error in backend: PTX does not support \"atomic\" for sm_60, but order is: \"%s\".\n";
    assertFalse(of(message.formatted("acquire")).isSameAs(of(message.formatted("seq_cst"))));
  }

  @Test
  void anAssertionIsItsCondition() {
    String message = "clang: %s: void llvm::f(): Assertion `%s' failed.\n";
    Diagnosis original = of(message.formatted("/a/Value.cpp:12", "N < 4 && \"too many\""));
    assertEquals("Assertion `N < 4 && \"too many\"' failed", original.signature().text());
    assertTrue(
        of(message.formatted("/b/Value.cpp:99", "N < 4 && \"too many\"")).isSameAs(original));
    assertFalse(of(message.formatted("/a/Value.cpp:12", "N < 5")).isSameAs(original));
  }

  @Test
  void anUnreachableIsItsMessageAndFile() {
    assertEquals(
        "UNREACHABLE in ISel.cpp: Bad kind",
        of("Bad kind\nUNREACHABLE executed at /src/ISel.cpp:41!\n").signature().text());
  }

  @Test
  void aSegfaultIsItsTopThreeFrames() {
    assertEquals("crash in a < b < c", segfault("a", "b", "c", "d").signature().text());
    assertTrue(segfault("a", "b", "c", "e", "f").isSameAs(segfault("a", "b", "c", "d")));
    assertFalse(segfault("a", "x", "c", "d").isSameAs(segfault("a", "b", "c", "d")));
  }

  @Test
  void aSegfaultWithNoNamedFrameIsToldByItsPass() {
    String dump =
        """
        Stack dump:
        1.\tRunning pass 'Function Pass Manager' on module 'a.c'.
        2.\tRunning pass '%s' on function '@f'
        0  libc.so.6 0x00007fa863715050
        1  tool      0x000055eb3cede6ba
        """;
    Diagnosis original = of(dump.formatted("Early Tail Duplication"));
    assertEquals("crash in tool < Early Tail Duplication", original.signature().text());
    assertFalse(of(dump.formatted("Greedy Register Allocator")).isSameAs(original));
  }

  @Test
  void anInternalErrorIsItsMessageAndPass() {
    assertEquals(
        "internal compiler error: in expand, at expr.cc during RTL pass: expand",
        of("during RTL pass: expand\na.c: In function 'f':\na.c:3:9: internal compiler error: in expand, at expr.cc:101\n")
            .signature()
            .text());
  }

  @Test
  void aLocatedErrorNamesTheCauseOfAFatalOne() {
    assertEquals(
        "unsupported call to NAME",
        of("a.hip:2:1: error: unsupported call to _Z1fv\nfatal error: error in backend: giving up\n")
            .signature()
            .text());
  }

  @Test
  void onlyTheOriginalsKindsOfErrorAreAllowed() {
    String crash = "a.c:9:1: internal compiler error: Segmentation fault\n";
    Diagnosis invalid = of("a.c:1:1: error: 'x' undeclared\n" + crash);
    assertFalse(invalid.isSameAs(of(crash)));
    assertTrue(of("a.c:5:2: error: 'y' undeclared\n" + crash).isSameAs(invalid));
    assertFalse(of("a.c:1:1: error: expected ';'\n" + crash).isSameAs(invalid));
  }

  @Test
  void errorsNameWhatASliceMustPutBack() {
    assertEquals(
        Set.of("size", "run"),
        Diagnostics.quotedNames(
            """
        a.cpp:1:2: error: no member named 'size' in 'Box<int>'
        a.cpp:3:4: error: function 'n::Box<n::A<int>>::run<char>' is used but not defined
        a.cpp:5:6: warning: unused 'other'
        """));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "nvlink error : max regcount of 64 calls function '_Z1fv' with regcount of 254 | nvlink error : max regcount of 64 calls function '_Z1gv' with regcount of 70 | true",
        "a.c:1:1: error: reference to '_GLOBAL__N__d7cf0fa9_4_a_cu_b172915f_5873' is ambiguous | a.c:1:1: error: reference to '_GLOBAL__N__0a1b2c3d_4_a_cu_ffe00912_77' is ambiguous | true",
        "ptxas fatal : Unresolved extern function '_ZN4pool8giveBackEPvm' | ptxas fatal : Unresolved extern function '_Z8giveBackv' | true",
        "a.o: undefined reference to `pool::give(void*)' | a.o: undefined reference to `give()' | true",
        "ptxas fatal : Unresolved extern function '_ZN4pool8giveBackEPvm' | ptxas fatal : Unresolved extern function '_ZN4pool4takeEm' | false",
        "unresolved symbol __atomic_load_16 | unresolved symbol __atomic_load_8 | false",
        "fatal error: error in backend: Cannot select: t3: i64 = fpow t1 | fatal error: error in backend: Cannot select: t3: i32 = fpow t1 | false",
        "a.c:1:1: error: 80-bit floats are unsupported | a.c:1:1: error: 128-bit floats are unsupported | false",
        "ptxas error : needs .target sm_70 | ptxas error : needs .target sm_90 | false"
      })
  void onlyWhatASmallerProgramChangesIsIgnored(String original, String candidate, boolean isSame) {
    assertEquals(isSame, of(candidate).isSameAs(of(original)));
  }
}
