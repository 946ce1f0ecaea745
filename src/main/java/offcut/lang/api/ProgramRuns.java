package offcut.lang.api;

import java.util.Optional;
import offcut.core.Source;

/** What a reducer may learn of a program by running it. Several threads may ask at once. */
public interface ProgramRuns {
  /** A line that the failing build prints otherwise than the reference, counted from 0. */
  record WrongLine(int index, String expected) {}

  /** Builds a source as the reference, runs it, and reads a file that it left. */
  Optional<String> record(Source instrumented, String file) throws InterruptedException;

  /** What a source prints under the reference, if it works there. */
  Optional<String> expectedOutput(Source source) throws InterruptedException;

  /** Nothing unless both builds run to their end, and differ. */
  Optional<WrongLine> firstWrongLine(Source source) throws InterruptedException;

  /** How far a number may be from the right one, relative to that. */
  double tolerance();
}
