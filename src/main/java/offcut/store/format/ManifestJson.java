package offcut.store.format;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.toolchain.Variant;

/**
 * {@code manifest.json} of a reduction. See {@link ManifestFile} before changing it.
 *
 * @param phase the name of the phase that runs next
 * @param failure present once the failure is confirmed and the source isolated
 */
public record ManifestJson(
    int version,
    InputJson input,
    SettingsJson settings,
    String resultName,
    String phase,
    Optional<FailureJson> failure,
    Tally tally) {

  /** What the user gave. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Commands.class, name = "commands"),
    @JsonSubTypes.Type(value = Dump.class, name = "dump"),
    @JsonSubTypes.Type(value = Script.class, name = "script")
  })
  public sealed interface InputJson {}

  /** Compiler commands, and the whole link that they are a part of. */
  public record Commands(
      List<CommandJson> commands, Optional<CommandJson> whole, Optional<AsRunJson> asRun)
      implements InputJson {}

  /** What the user's own build or link has done. */
  public record AsRunJson(List<List<String>> lines, Set<String> errors, boolean crashed) {}

  /** A crash dump. */
  public record Dump(Path file, Optional<String> compiler) implements InputJson {}

  /** A test script. */
  public record Script(List<String> test, ScriptFiles files, Path folder, boolean keepsOriginals)
      implements InputJson {}

  /** The files that a script's run reduces in place. */
  public record ScriptFiles(List<Path> operands, TestJson.BundleJson bundle, List<Path> paths) {}

  /** What is known of the failure. */
  public record FailureJson(
      TestJson original,
      TestJson isolated,
      TestJson shortest,
      ConstraintsJson constraints,
      double rate,
      List<VariantJson> kept,
      Optional<List<String>> variables,
      Map<String, String> fingerprints,
      Optional<LocationJson> location,
      Optional<VerdictJson> verdict) {}

  /** What a candidate must be. */
  public record ConstraintsJson(boolean cpp, boolean compiles, boolean links, boolean runs) {}

  /** A variant of the command. */
  public record VariantJson(String vary, String value) {
    public static VariantJson of(Variant variant) {
      return new VariantJson(variant.vary().words(), variant.value());
    }

    public Variant toVariant() {
      Stream<Variant.Axis> axes = Stream.of(Variant.Axis.values());
      return new Variant(
          axes.filter(axis -> axis.words().equals(vary)).findAny().orElseThrow(), value);
    }
  }

  /** The figures so far, over all invocations. */
  public record Tally(double seconds, int tokensBefore, List<ReportJson.PassFigures> passes) {}
}
