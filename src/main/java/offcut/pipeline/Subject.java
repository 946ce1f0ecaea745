package offcut.pipeline;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import offcut.core.Source;
import offcut.exec.Runner;
import offcut.names.Demands;
import offcut.oracle.Reproducer;
import offcut.search.Search;

/** What is being reduced, as one of the entry points sees it. */
public sealed interface Subject permits CompileSubject, ScriptSubject {
  /** The user's file. */
  Path file();

  /** Runs the user's own test once, and refuses to go on if there is nothing to reduce. */
  Confirmed confirm(Source original, Runner runner, Settings settings)
      throws IOException, InterruptedException;

  /** The name under which the test expects the result. */
  String testedName(String resultName);

  /** Gets ready to keep results anywhere beside the output folder. */
  Consumer<Source> keeper();

  /** A failure that has been seen, with the stages that differ between the entry points. */
  interface Confirmed {
    /** The user's own test. */
    Reproducer reproducer();

    /** The command that shows the failure on the result. */
    List<String> command(String resultName);

    /** Makes the source self-contained, where it can, and says what candidates must be. */
    Demands isolate(Search search, Predicate<Source> admissible, Progress progress)
        throws IOException, InterruptedException;

    /**
     * Faster or stricter forms of the test, best first. None is used before it has been checked.
     */
    List<Reproducer> shortcuts() throws IOException, InterruptedException;
  }
}
