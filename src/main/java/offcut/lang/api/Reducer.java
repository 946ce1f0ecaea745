package offcut.lang.api;

import java.util.List;
import java.util.Optional;
import offcut.core.Location;
import offcut.core.Source;
import offcut.oracle.InterestingnessTest;
import offcut.search.Search;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;

/**
 * A language's part in one run. Its methods are called in the order in which they stand here, and
 * each {@link Search} comes with the interestingness test that holds for that step.
 */
public interface Reducer {
  /** The name by which {@code --skip} knows {@link #withSelfCheck}. */
  String SELF_CHECK = "self-check";

  /**
   * The name by which it knows the replay of a piece of a program, which comes before any reducer.
   */
  String REPLAY = "replay-region";

  /**
   * Skipping this leaves the result of another reducer, such as llvm-reduce, as that has left it.
   */
  String POLISH = "polish";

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
   * that. Returns the test that holds for it. The search comes with that of {@link
   * Confirmed#alone}.
   */
  default InterestingnessTest isolate(Confirmed failure, Search search)
      throws InterruptedException {
    return failure.test();
  }

  /** Where in the user's source the failure is, as far as the steps so far have shown that. */
  default Optional<Location> location() {
    return Optional.empty();
  }

  /**
   * Names the failing command, if there is one. Unlike {@link #isolate}, it is called after {@code
   * resume} too.
   */
  default void prepareFor(Compiler compiler) {}

  /** The first, coarse cuts. They come before the test is made cheaper, which costs a test too. */
  default void slice(Search search, Constraints constraints) throws InterruptedException {}

  /** Of a program that fails when it runs, cuts what the values of a run show to be needless. */
  default void cutHostProgram(Search search, Constraints constraints, ProgramRuns runs)
      throws InterruptedException {}

  /** Runs the passes to a fixpoint, and formats the result. */
  void reduce(Search search, Constraints constraints) throws InterruptedException;

  /**
   * Puts in the headers of libraries that the result has kept. If it does, it returns the test that
   * holds for the new source.
   */
  default Optional<InterestingnessTest> expandLibraries(Confirmed failure, Search search)
      throws InterruptedException {
    return Optional.empty();
  }

  /**
   * Forms of a program that print "got" and "expected", and exit with 1 if those differ. The
   * shortest is first.
   */
  default List<Source> withSelfCheck(
      Source program, Constraints constraints, String expected, ProgramRuns runs, Command build)
      throws InterruptedException {
    return List.of();
  }

  /** Makes the result of a stopped run readable, in as few tests as possible. */
  default void format(Search search, Constraints constraints) throws InterruptedException {}
}
