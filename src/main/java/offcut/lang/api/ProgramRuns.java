package offcut.lang.api;

import java.util.Optional;
import offcut.core.Source;

/** What a reducer may learn of a program by running it. Several threads may ask at once. */
public interface ProgramRuns {
  /** A line that the failing build prints otherwise than the reference, counted from 0. */
  record WrongLine(int index, String expected) {}

  /**
   * Builds a source as the reference, runs it twice in one folder, and reads a file that it left.
   */
  Optional<String> record(Source instrumented, String file) throws InterruptedException;

  /** Nothing unless both builds run to their end, and differ. */
  Optional<WrongLine> firstWrongLine(Source source) throws InterruptedException;

  /** Whether the failure is a wrong value, and not an abort or a hang. */
  boolean isOfValue();

  /**
   * The line that the program's own check prints before it exits with 1, if it fails in that way.
   */
  Optional<String> complaint();

  /** How far a number may be from the right one, relative to that. */
  double tolerance();
}
