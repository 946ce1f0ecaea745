package offcut.toolchain.job;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import offcut.toolchain.message.SourceLine;
import org.junit.jupiter.api.Test;

class PtxLinesTest {
  @Test
  void aSymbolsUseIsTracedThroughInliningAndCalls() {
    DeviceCode code =
        PtxLines.read(
            """
            .extern .func (.param.f32 %out) sqrtf (.param.f32 %in);
            .visible .func (.param.f32 %out) norm (.param.f32 %in)
            {
              .loc 1 13 4
              mul.f32 %r1, %r1, %r1;
              .loc 2 464 27
              call (%v), sqrtfast, (%a);
              call (%v), sqrtf, (%a);
            }
            .entry kernel (.param.u64 %in)
            {
              .loc 1 20 1
              call (%v), norm, (%a);
            }
              .file 1 "main.cpp"
              .file 2 "/usr/include/cmath"
            """);
    assertEquals(
        List.of(
            new SourceLine("/usr/include/cmath", 464),
            new SourceLine("main.cpp", 13),
            new SourceLine("main.cpp", 20)),
        code.stackOfUse("sqrtf"));
    assertEquals(List.of(), code.stackOfUse("sqrt"));
  }
}
