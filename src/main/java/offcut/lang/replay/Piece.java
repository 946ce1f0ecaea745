package offcut.lang.replay;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offcut.core.Location;
import offcut.core.Span;

/**
 * A part of a program that can be run alone. All that it takes from outside is a slot: a number or
 * an array of numbers, such as the {@code charge} of {@code hits[i].charge}, which a replay
 * declares as a plain variable. Slots go by their numbers.
 */
public interface Piece {
  /** What it is, in the order in which pieces are tried. */
  enum Sort {
    REGION("execution", "region"),
    LAUNCH("launch", "kernel"),
    LOOP("execution", "loop"),
    /** The body of a region's loop, or of a kernel, for one iteration or thread. */
    BODY("iteration", "loop"),
    /** One of the loops of a region, in a region of its own. */
    NEST("execution", "loop"),
    FUNCTION("call", "function");

    private final String run;
    private final String noun;

    Sort(String run, String noun) {
      this.run = run;
      this.noun = noun;
    }

    public boolean isPart() {
      return this == BODY || this == NEST;
    }

    /** For example "launch 6 of this kernel". */
    public String describe(long execution) {
      return run
          + " "
          + execution
          + " of this "
          + noun
          + (this == BODY ? ", counted over the whole run" : "");
    }
  }

  /** The element that a replay prints, and whether that needs all its digits. */
  record Shown(int slot, List<Integer> subscripts, boolean isExact) {}

  Sort sort();

  Location location();

  /** Where it is in the text of its file, to tell which pieces lie in another. */
  Span span();

  int tokens();

  /** False if it needs something from outside that is no number, such as a whole object. */
  boolean isPossible();

  /** The slots that it sets, and whose values every right build agrees on afterwards. */
  Set<Integer> outputs();

  /** The text of its file, which writes a {@link Recording} when the program runs. */
  String instrumented();

  /**
   * The same piece, now that a run has shown these slots to be no numbers. Nothing if it needs
   * them.
   */
  Optional<Piece> without(Map<Integer, NumberType.Sort> misfits);

  /** Programs that run it on each execution of a recording, and write the values after each. */
  List<String> drivers(Map<Integer, Shape> layout, Map<Integer, Contents> first);

  /**
   * Programs that run it once on these inputs. They differ in what the optimiser knows of the
   * inputs, and the shortest is first. The list has the same forms for any inputs.
   */
  List<String> programs(Map<Integer, Contents> inputs, Optional<Shown> shown);
}
