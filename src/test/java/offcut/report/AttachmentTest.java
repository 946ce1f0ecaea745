package offcut.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class AttachmentTest {
  @Test
  void onlyALineMarkerLosesTheUsersFolder() {
    String rest = "# 1 \"/usr/include/math.h\" 1 3\nchar *p = \"/home/me/app/data\";\n";
    assertEquals(
        "# 1 \"queue.h\" 1\n" + rest,
        Attachment.withoutFoldersInMarkers(
            "# 1 \"/home/me/app/queue.h\" 1\n" + rest, List.of(Path.of("/home/me/app"))));
  }
}
