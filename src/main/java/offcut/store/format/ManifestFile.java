package offcut.store.format;

import static offcut.core.OffcutException.badInput;
import static offcut.core.OffcutException.require;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import offcut.core.Json;
import offcut.core.OffcutException;

/**
 * An output folder's {@code manifest.json}, brought up to the present format.
 *
 * <p>A change that an older folder does not survive needs a new {@link #VERSION}, a migration like
 * {@link FormatOneMigration}, and folders of the older format among the tests' resources.
 */
public record ManifestFile(Path path, JsonNode tree) {
  public static final String NAME = "manifest.json";
  public static final int VERSION = 4;

  public static ManifestFile read(Path folder) {
    Path path = folder.resolve(NAME);
    require(
        Files.isRegularFile(path),
        folder + " is no output folder of offcut: it has no " + NAME + ".");
    JsonNode tree;
    try {
      tree = Json.MAPPER.readTree(path.toFile());
    } catch (IOException failure) {
      throw badInput(path + " is damaged: " + OffcutException.causeOf(failure) + ".");
    }
    int version = tree.path("version").asInt();
    require(version >= 1, path + " is damaged: it has no version.");
    String newer = folder + " was written by a newer offcut, in format " + version;
    require(version <= VERSION, newer + "; this one reads up to " + VERSION + ".");
    return new ManifestFile(path, tree);
  }

  public boolean isOfTriage() {
    return tree.has("survey");
  }

  /** Reads it as one of the format's types, and converts that. */
  public <J, T> T as(Class<J> type, Function<J, T> convert) {
    try {
      JsonNode current =
          tree.path("version").asInt() == 1
              ? FormatOneMigration.apply(tree.deepCopy())
              : tree.deepCopy();
      if (current.path("version").asInt() == 2) {
        migrateFormatTwo(current);
      }
      if (current.path("version").asInt() <= 3) {
        dropGuards(current);
      }
      ObjectReader reader =
          Json.MAPPER.reader(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);
      return convert.apply(reader.treeToValue(current, type));
    } catch (IOException | RuntimeException failure) {
      throw badInput(path + " is damaged: a field is missing, or has a wrong value.");
    }
  }

  /**
   * Format 2 had a test script's step among the tools, which were not confined then. All else that
   * format 3 has added may be missing.
   */
  private static void migrateFormatTwo(JsonNode manifest) {
    if (manifest.at("/input/kind").asText().equals("script")) {
      manifest
          .path("failure")
          .findParents("role")
          .forEach(step -> ((ObjectNode) step).put("role", "trusted"));
    }
  }

  /**
   * Up to format 3 a reference held the builds that guarded it. Checks now follow from the command.
   */
  private static void dropGuards(JsonNode manifest) {
    manifest
        .findParents("guards")
        .forEach(
            reference -> ((ObjectNode) reference).remove(List.of("guards", "widens_mappings")));
  }
}
