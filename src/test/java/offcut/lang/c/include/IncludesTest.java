package offcut.lang.c.include;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import offcut.core.Source;
import offcut.core.Text;
import offcut.lang.marker.LineMarkers;
import offcut.toolchain.Compiler;
import offcut.toolchain.Compilers;
import offcut.toolchain.FamilyTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pasting headers in, and taking the user's code out of an expansion, with no compiler. */
class IncludesTest {
  @TempDir Path folder;

  private String paste(String source, String... namesAndTexts) throws IOException {
    StringBuilder markers = new StringBuilder("# 1 \"/usr/include/stdio.h\" 1 3\n");
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      markers.append(
          "# 1 \""
              + Files.writeString(folder.resolve(namesAndTexts[i]), namesAndTexts[i + 1])
              + "\" 1\n");
    }
    return new OwnHeaders(List.of(markers.toString()))
        .pasteInto(source, folder.resolve("a.c"))
        .replaceAll("\n+", "\n");
  }

  @Test
  void aHeaderIsPastedOnceAndTheSystemsStays() throws IOException {
    assertEquals(
        "#include <stdio.h>\nint b;\nint c;\n",
        paste(
            "#include <stdio.h>\n#include \"c.h\"\n#include \"b.h\"\n",
            "b.h",
            "\ufeff#pragma once\nint b;\n",
            "c.h",
            "#include \"b.h\"\nint c;\n"));
  }

  @Test
  void aHeaderThatAConditionMayHideIsPastedAgainBehindAGuard() throws IOException {
    String guarded = "#ifndef PASTED_0\n#define PASTED_0\nint b;\n#endif\n";
    assertEquals(
        "#if X\n" + guarded + "#endif\n" + guarded,
        paste(
            "#if X\n#include \"b.h\"\n#endif\n#include \"b.h\"\n",
            "b.h",
            "#pragma once\nint b;\n"));
  }

  @Test
  void aHeaderThatIncludesItselfEnds() throws IOException {
    assertEquals("\nint b;\n", paste("#include \"b.h\"\n", "b.h", "#include \"b.h\"\nint b;\n"));
  }

  @Test
  void theUsersCodeGetsTheLibrarysIncludeBackWithAndWithoutTheMacrosBeforeIt() {
    String expansion =
        "# 1 \"a.c\"\n#define WIDE 1\n#include <lib.h>\n# 1 \"/usr/include/lib.h\" 1 3\nint library;\n# 3 \"a.c\" 2\nint own;\n";
    assertEquals(
        List.of("#include <lib.h> int own;", "#define WIDE 1 #include <lib.h> int own;"),
        new OwnCodeAlone(LineMarkers.read(expansion))
            .forms().stream()
                .map(form -> Text.withoutLineMarkers(form.text()).replaceAll("\\s+", " ").strip())
                .toList());
  }

  @ParameterizedTest
  @CsvSource({
    "<vector>, false",
    "<sys/time.h>, false",
    "<cuda_runtime.h>, false",
    "<lib/core.hpp>, true",
    "\"own.h\", true"
  })
  void aHeaderThatNotEveryMachineHasIsKnown(String header, boolean isOther) {
    assertEquals(
        isOther, StandardHeaders.hasOthers("#include <stdio.h>\n # include " + header + "\n"));
  }

  @Test
  void aModuleIsFoundNearTheSourceAndPastedAfterItsOwnImports() throws Exception {
    Files.writeString(
        folder.resolve("m.cppm"), "export module m;\nexport import :part;\nexport int m();\n");
    Files.writeString(folder.resolve("part.cppm"), "export module m:part;\nexport int part();\n");
    Compiler compiler = Compilers.of(FamilyTable.parse(Text.words("c++ -c a.cpp"), folder));
    String pasted =
        ModuleInliner.paste(compiler, Source.of("import m;\nint own;\n")).orElseThrow().text();
    assertEquals("int part(); int m(); int own;", pasted.replaceAll("\\s+", " ").strip());
  }
}
