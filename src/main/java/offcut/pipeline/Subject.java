package offcut.pipeline;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import offcut.core.Source;
import offcut.exec.Runner;

/** What is being reduced, as one of the entry points sees it. */
public sealed interface Subject permits CompileSubject, ScriptSubject {
  /** The user's file. */
  Path file();

  /** Runs the user's own test, and refuses to go on if there is nothing to reduce. */
  Confirmed confirm(Source original, Runner runner, Settings settings, Progress progress)
      throws IOException, InterruptedException;

  /** Gets ready to keep results anywhere beside the output folder. */
  Consumer<Source> keeper();
}
