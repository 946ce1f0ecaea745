package offcut.lang.lower;

import java.util.List;
import java.util.Map;
import offcut.core.Finding;

/**
 * A source whose directives and kernel launches have become calls of the checker's runtime.
 *
 * @param findings what its text alone has shown
 */
public record Lowered(String text, Map<Long, Sites.Site> sites, List<Finding> findings) {
  /**
   * What a lowering must know of the whole program.
   *
   * @param source the index of this source in its command
   * @param onlySimd whether OpenMP's other directives are off
   * @param sharesMemory whether the device uses the host's memory, so that nothing need be mapped
   * @param text all its sources, before preprocessing
   */
  public record Program(
      int source,
      boolean isCpp,
      boolean hasOpenMp,
      boolean onlySimd,
      boolean hasOpenAcc,
      boolean sharesMemory,
      boolean translatesPointers,
      String text) {
    /** Whether the compiler acts on a directive, and does not take it for a comment. */
    public boolean obeys(Directive directive) {
      return directive.isOpenAcc()
          ? hasOpenAcc
          : hasOpenMp || (onlySimd && directive.first().equals("simd"));
    }
  }

  /** The source uses something that the checker does not model. */
  public static final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unsupported(String what) {
      super("the checker does not know " + what);
    }
  }
}
