package offcut.store;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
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
}
