package offcut.lang.c.extract;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.lang.c.syntax.Node;

/**
 * A small program, which knows from which statement or declaration of the original each of its lines
 * was written.
 */
public record Draft(String text, Map<Integer, Node> origins) {
  /** Sources hold one char for each byte, so no source has these two. */
  private static final char OPEN = '\ue000';

  private static final char CLOSE = '\ue001';

  /** Collects the marks that a writer puts around the text of each statement. */
  static final class Marks {
    private final List<Node> nodes = new ArrayList<>();

    /** The text on lines of its own, so that an error's line tells which node it is in. */
    String around(Node node, String text) {
      nodes.add(node);
      return "\n" + OPEN + (nodes.size() - 1) + "\n" + text + "\n" + CLOSE + "\n";
    }

    Draft draftOf(String marked) {
      StringBuilder text = new StringBuilder();
      Map<Integer, Node> origins = new HashMap<>();
      Deque<Node> open = new ArrayDeque<>();
      int number = 0;
      for (String line : Splitter.on('\n').trimResults(CharMatcher.is(' ')).omitEmptyStrings().split(marked)) {
        if (line.charAt(0) == OPEN) {
          open.push(nodes.get(Integer.parseInt(line.substring(1))));
        } else if (line.charAt(0) == CLOSE) {
          open.pop();
        } else {
          text.append(line).append('\n');
          number++;
          if (!open.isEmpty()) {
            origins.put(number, open.peek());
          }
        }
      }
      return new Draft(text.toString(), origins);
    }
  }

  /** Lines count from 1. A stand-in's has no node. */
  Optional<Node> nodeOn(int line) {
    return Optional.ofNullable(origins.get(line));
  }

}
