package offcut.lang.c.extract;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offcut.core.Bundle;
import offcut.lang.c.syntax.Node;
import offcut.toolchain.message.Diagnostics;

/**
 * A small program, which knows from which statement or declaration of the original each of its
 * lines was written.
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
      for (String line :
          Splitter.on('\n').trimResults(CharMatcher.is(' ')).omitEmptyStrings().split(marked)) {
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

  /** The nodes on whose lines a compiler has found errors. A stand-in's line has none. */
  Set<Node> nodesWithErrors(String diagnostics, Bundle files) {
    Set<Node> nodes = new HashSet<>();
    List<String> lines = text.lines().toList();
    for (String error : diagnostics.lines().toList()) {
      int file = Iterables.indexOf(files.parts(), part -> error.startsWith(part.name()));
      int start = lines.indexOf(Bundle.separatorOf(file)) + 1;
      Diagnostics.errorLines(error)
          .forEach(line -> Optional.ofNullable(origins.get(start + line)).ifPresent(nodes::add));
    }
    return nodes;
  }
}
