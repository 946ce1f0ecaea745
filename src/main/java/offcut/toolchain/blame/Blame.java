package offcut.toolchain.blame;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Map;

/**
 * Where in a toolchain a failure shows. A text that is not known is empty.
 *
 * @param pass the one that was running, or for a program, the one that bisection has found
 * @param inputFrom an optional pass without which that one does not fail
 * @param library the linked bitcode and the function in it that the failure is in
 * @param fixingFlags each makes the failure go away
 * @param dumps the IR before and after the pass that bisection has found, by file name
 */
public record Blame(
    Job job,
    Stage stage,
    String pass,
    String inputFrom,
    String library,
    List<List<String>> fixingFlags,
    Map<String, String> dumps) {
  /** Which side's code is being compiled. */
  public enum Job {
    HOST,
    DEVICE
  }

  /** In the order in which they run. */
  public enum Stage {
    FRONT_END,
    /** GCC's gimplifier, and its passes that expand OpenMP and OpenACC at any level. */
    LOWERING,
    OPTIMISER,
    BACK_END,
    ASSEMBLER,
    LINKER,
    RUNTIME,
    /** Nothing places the failure, as with most gaps between two builds. */
    UNKNOWN
  }

  public static Blame of(boolean onDevice, Stage stage, String pass) {
    return new Blame(onDevice ? Job.DEVICE : Job.HOST, stage, pass, "", "", List.of(), Map.of());
  }

  public Blame found(List<List<String>> flags, Map<String, String> ir) {
    return new Blame(job, stage, pass, inputFrom, library, flags, ir);
  }

  public Blame onHost() {
    return new Blame(Job.HOST, stage, pass, inputFrom, library, fixingFlags, dumps);
  }

  public Blame in(String bitcode) {
    return new Blame(job, stage, pass, inputFrom, bitcode, fixingFlags, dumps);
  }

  /** A crash, with what a bisection of the optional passes has found. */
  public Blame after(Blame bisected) {
    return new Blame(
        job,
        stage,
        pass,
        bisected.pass.equals(pass) ? "" : bisected.pass,
        library,
        bisected.fixingFlags,
        bisected.dumps);
  }

  /** As in {@code report.json}, so the constants keep their names. */
  public static String words(Enum<?> value) {
    return Ascii.toLowerCase(value.name()).replace('_', ' ');
  }
}
