package offcut.store;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import offcut.core.Refusal;

/** Reads the manifest of an output folder, and refuses one that it cannot understand. */
public final class Manifests {
  private Manifests() {}

  public static JsonNode read(Path folder, int newestVersion) {
    Path file = folder.resolve(OutputFolder.MANIFEST);
    if (!Files.isRegularFile(file)) {
      throw Refusal.badInput(
          folder + " is no output folder of offcut: it has no " + OutputFolder.MANIFEST + ".");
    }
    try {
      JsonNode tree = Json.MAPPER.readTree(file.toFile());
      int version = tree.path("version").asInt();
      if (version < 1) {
        throw damaged(folder, "it has no version");
      }
      if (version > newestVersion) {
        throw Refusal.badInput(
            folder
                + " was written by a newer offcut, in format "
                + version
                + "; this one reads up to "
                + newestVersion
                + ".");
      }
      return tree;
    } catch (IOException failure) {
      throw damaged(folder, Refusal.causeOf(failure));
    }
  }

  public static boolean isOfTriage(JsonNode manifest) {
    return manifest.has("survey");
  }

  public static <T> T bind(Path folder, JsonNode manifest, Class<T> type) {
    try {
      return Json.MAPPER
          .readerFor(type)
          .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .readValue(manifest);
    } catch (IOException failure) {
      throw damaged(folder, Refusal.causeOf(failure));
    }
  }

  private static Refusal damaged(Path folder, String cause) {
    return Refusal.badInput(folder.resolve(OutputFolder.MANIFEST) + " is damaged: " + cause + ".");
  }
}
