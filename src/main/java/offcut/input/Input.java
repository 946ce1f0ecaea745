package offcut.input;

import java.time.Duration;
import java.util.List;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.detect.AsRun;
import offcut.detect.TestOptions;
import offcut.exec.Runner;
import offcut.lang.api.Language;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/** What the user gave offcut to reduce. Its paths are absolute. */
public sealed interface Input permits CommandInput, DumpInput, ScriptInput {
  /** The user's text as it is now, one char for each byte. Several files are one {@link Bundle}. */
  String read();

  /** The files by their names in a test. The result keeps the extension of the first. */
  Bundle bundle();

  Language language();

  /** The compiler commands to try, of which the first that fails is reduced. A script has none. */
  default List<Command> commands(Source original, Runner runner, Duration timeout)
      throws InterruptedException {
    return List.of();
  }

  /** The steps of its test, before any has run. */
  InterestingnessTest draft(TestOptions options);

  /** What the user's own command is known to do, if the one to reduce is another. */
  default AsRun asRun() {
    return AsRun.UNKNOWN;
  }

  /** The name of the result in the output folder. */
  default String resultName() {
    return resultName(bundle().firstName());
  }

  /** That of the result of a source with this name. */
  static String resultName(String source) {
    // Bitcode is reduced as text.
    String extension = SourceNames.extensionOf(source).replaceFirst("^bc$", "ll");
    return extension.isEmpty() ? "reduced" : "reduced." + extension;
  }
}
