package offcut.lang.lower;

import java.util.ArrayList;
import java.util.List;
import offcut.lang.lower.Directive.Clause;
import offcut.lang.lower.Protocol.Event;

/**
 * The stand-alone {@code ordered} directives, by which an iteration of a loop with {@code
 * ordered(n)} waits for others.
 */
final class Doacross {
  private Doacross() {}

  /**
   * A sink such as {@code i - 1, j} also tells the runtime which iteration it is in, which a source
   * does not say.
   */
  static List<RuntimeCall> callsOf(Directive ordered) {
    List<RuntimeCall> calls = new ArrayList<>();
    for (Clause clause : ordered.clauses("depend", "doacross").toList()) {
      boolean isSink = clause.modifiers().contains("sink");
      for (String index : isSink ? clause.items() : List.<String>of()) {
        if (index.contains("omp_cur_iteration")) {
          throw new Lowered.Unsupported("`" + clause.spelling() + "`");
        }
        calls.add(
            new RuntimeCall.OfValues(
                Event.SINK_INDEX, 0, List.of(index, Directive.variableOf(index))));
      }
      calls.add(new RuntimeCall.OfValues(isSink ? Event.SINK : Event.SOURCE, 0, List.of()));
    }
    return calls;
  }
}
