package offcut.session;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import offcut.core.Bundle;
import offcut.detect.FailureClassifier;
import offcut.exec.RuntimeVariables;
import offcut.oracle.InterestingnessTest;
import offcut.store.AtomicFiles;
import offcut.store.OutputFolder;
import offcut.store.ReproScript;
import offcut.store.SourceFiles;
import offcut.store.UsersTree;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/**
 * What a stop leaves of a build before its failing step is traced to sources: a {@code repro.sh}
 * for that step as it is, which for a link runs on the objects.
 */
public final class UntracedStep {
  private UntracedStep() {}

  /** Returns whether the script runs without the user's tree. */
  public static boolean write(Command step, Settings settings, OutputFolder folder)
      throws IOException {
    String first = "unreduced." + SourceNames.extensionOf(step.fileName());
    List<String> names = Bundle.of(step.sources()).resultNames(first);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < names.size(); i++) {
      Path file = step.origin().sources().get(i);
      Files.copy(file, folder.file(names.get(i)));
      text.append(SourceNames.isBinary(file.toString()) ? "" : SourceFiles.read(file) + "\n");
    }
    InterestingnessTest draft = FailureClassifier.draft(step, settings.testOptions());
    Optional<InterestingnessTest> alone = UsersTree.standAlone(draft, text.toString());
    InterestingnessTest test = alone.orElse(draft);
    folder.copyIn(test.copies());
    List<String> variables = RuntimeVariables.standardIn(settings.environment());
    AtomicFiles.writeScript(
        folder.file(OutputFolder.SCRIPT),
        ReproScript.of(
            test, first, Maps.filterKeys(settings.environment(), variables::contains), ""));
    return alone.isPresent();
  }
}
