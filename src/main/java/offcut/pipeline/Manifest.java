package offcut.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import offcut.core.Refusal;
import offcut.store.Manifests;
import offcut.store.OutputFolder;
import offcut.store.Report;

/**
 * All that {@code resume}, {@code report} and {@code check} need to know of a run. Its JSON, with
 * that of every record in it, is a released format: see {@link #VERSION}.
 *
 * @param findings present once the failure is confirmed and the source isolated
 */
public record Manifest(
    int version,
    Subject subject,
    Settings settings,
    String resultName,
    Phase phase,
    Optional<Findings> findings,
    Tally tally) {
  /**
   * A change that an older folder does not survive needs a new number, and a migration in {@link
   * #read}.
   */
  public static final int VERSION = 1;

  /** What a run does next. */
  public enum Phase {
    CONFIRMING,
    REDUCING,
    SHORTENING,
    REPORTING,
    DONE
  }

  /** The figures so far, over all sittings. */
  public record Tally(double seconds, int tokensBefore, List<Report.PassFigures> passes) {}

  static Manifest read(Path folder) {
    JsonNode tree = Manifests.read(folder, VERSION);
    if (Manifests.isOfTriage(tree)) {
      throw Refusal.badInput(folder + " holds a triage; name the folder of one of its groups.");
    }
    Manifest manifest = Manifests.bind(folder, tree, Manifest.class);
    Path dependencies = folder.resolve(OutputFolder.DEPENDENCIES).toAbsolutePath();
    return manifest.at(
        manifest.phase,
        manifest.findings.map(known -> known.copyingFrom(dependencies)),
        manifest.tally);
  }

  boolean readsAsC() {
    return subject.isC() && !settings.inputs().isPlainText();
  }

  Manifest at(Phase next, Optional<Findings> known, Tally counted) {
    return new Manifest(VERSION, subject, settings, resultName, next, known, counted);
  }

  Manifest with(Settings others) {
    return new Manifest(VERSION, subject, others, resultName, phase, findings, tally);
  }
}
