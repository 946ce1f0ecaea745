package offcut.lang.api;

import java.util.List;
import java.util.Optional;
import offcut.core.Source;
import offcut.search.Search;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.FaultClues;

/**
 * A language's part in one run. Its methods are called in the order in which they stand here, and
 * each {@link Search} comes with the interestingness test that holds for that step.
 */
public interface Reducer {
  /** The name by which {@code --skip} knows {@link #withSelfCheck}. */
  String SELF_CHECK = "self-check";

  /** May start to parse a source in the background, while its first test runs. */
  default void prefetch(Source source) {}

  /**
   * The source with all its headers put in, or nothing if it is to keep them. This too is called
   * while the first test runs.
   */
  default Optional<Source> expandIncludes(Compiler compiler, Source source)
      throws InterruptedException {
    return Optional.of(source);
  }

  /**
   * Makes the best source independent of the user's other files, as far as the failure survives
   * that. Returns whether it now holds the headers that the command forces in.
   */
  default boolean isolate(
      Compiler compiler, Search search, Constraints constraints, FaultClues clues)
      throws InterruptedException {
    return false;
  }

  /**
   * Names the failing command, if there is one. Unlike {@link #isolate}, it is called after {@code
   * resume} too.
   */
  default void prepareFor(Command command) {}

  /** The first, coarse cuts. They come before the test is made cheaper, which costs a test too. */
  default void slice(Search search, Constraints constraints) throws InterruptedException {}

  /** Of a program that fails when it runs, tries the part at fault alone, on recorded values. */
  default void cutHostProgram(Search search, Constraints constraints, ProgramRuns runs)
      throws InterruptedException {}

  /** Runs the passes to a fixpoint, and formats the result. */
  void reduce(Search search, Constraints constraints) throws InterruptedException;

  /** Puts in the headers of libraries that a program has kept, and says if there were any. */
  default boolean expandLibraries(Compiler compiler, Search search, Constraints constraints)
      throws InterruptedException {
    return false;
  }

  /**
   * Forms of a program that print "got" and "expected", and exit with 1 if those differ. The
   * shortest is first.
   */
  default List<Source> withSelfCheck(
      Source program, Constraints constraints, String expected, double tolerance)
      throws InterruptedException {
    return List.of();
  }

  /** Makes the result of a stopped run readable, in as few tests as possible. */
  default void format(Search search, Constraints constraints) throws InterruptedException {}
}
