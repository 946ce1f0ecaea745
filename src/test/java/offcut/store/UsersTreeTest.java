package offcut.store;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Bundle;
import offcut.detect.kind.TestScript;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import org.junit.jupiter.api.Test;

class UsersTreeTest {
  @Test
  void aLibraryMayReadAnyMacroButOneWithAString() {
    Command command =
        FamilyTable.parse(
            List.of(
                "cc",
                "-DSITE=\"mine\"",
                "-DLIB_CONFIG=\"c.h\"",
                "-DLIB_FAST=1",
                "-DNAME=\"n\"",
                "a.c"));
    UsersTree tree = new UsersTree(List.of(command), "#include <lib/all.h>\nchar *p = NAME;\n");
    assertEquals(
        List.of("cc", "-DLIB_CONFIG=\"c.h\"", "-DLIB_FAST=1", "-DNAME=\"n\"", "a.c"),
        tree.move(command).arguments());
  }

  @Test
  void aCompileLosesTheFoldersInItsMacros() {
    Command command = FamilyTable.parse(List.of("cc", "-DROOT=\"/home/me/app\"", "-c", "a.c"));
    InterestingnessTest test =
        new InterestingnessTest(
            Optional.of(command),
            Bundle.of(command.sources()),
            Map.of(),
            List.of(Compiler.step(command)),
            Optional.empty(),
            TestScript.SUCCESS,
            Optional.empty(),
            Duration.ofMinutes(1));
    assertEquals(
        List.of("cc", "-DROOT=\"app\"", "-c", "a.c"),
        UsersTree.standAlone(test, "char *p = ROOT;\n").orElseThrow().arguments("a.c"));
  }
}
