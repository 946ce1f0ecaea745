package offcut.exec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Collects the start and the end of a test's output, and no more however much it prints. */
final class Capture {
  private static final int KEPT = 128 * 1024;

  private static final Map<String, Pattern> PATTERNS = new ConcurrentHashMap<>();

  private final StringBuilder head = new StringBuilder();
  private final StringBuilder tail = new StringBuilder();

  /** Reads to the end of the stream, or until the output holds the decisive text. */
  void drain(InputStream stream, Optional<String> decisive, Runnable onDecided) {
    Optional<Pattern> pattern =
        decisive.map(text -> PATTERNS.computeIfAbsent(text, Pattern::compile));
    byte[] buffer = new byte[8192];
    try (stream) {
      for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
        if (append(new String(buffer, 0, count, ISO_8859_1), pattern)) {
          onDecided.run();
          return;
        }
      }
    } catch (IOException closed) {
      // The process was killed, and what it wrote until then is all there is.
    }
  }

  private synchronized boolean append(String chunk, Optional<Pattern> decisive) {
    if (head.length() < KEPT) {
      int lastLine = head.lastIndexOf("\n") + 1;
      head.append(chunk);
      return decisive.isPresent() && decisive.get().matcher(head).find(lastLine);
    }
    tail.append(chunk);
    if (tail.length() > 2 * KEPT) {
      tail.replace(0, tail.length() - KEPT, "\n");
    }
    return false;
  }

  synchronized String text() {
    return head.toString() + tail;
  }
}
