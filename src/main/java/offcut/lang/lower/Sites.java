package offcut.lang.lower;

import java.util.HashMap;
import java.util.Map;
import offcut.toolchain.message.SourceLine;

/** Numbers the directives and the clause items of one source, so that the runtime can name them. */
public final class Sites {
  /** Each source of a program has this many numbers. */
  private static final int PER_SOURCE = 1 << 18;

  /** A directive's line, and the item or clause on it that is meant. */
  public record Site(SourceLine line, String subject) {}

  private final long first;
  private final Map<Long, Site> numbered = new HashMap<>();

  /** For the source with this index in its command. */
  public Sites(int source) {
    first = 1 + (long) source * PER_SOURCE;
  }

  public long add(SourceLine line, String subject) {
    long number = first + numbered.size();
    numbered.put(number, new Site(line, subject.replaceAll("\\s+(?!\\w)|(?<!\\w)\\s+", "")));
    return number;
  }

  public Map<Long, Site> all() {
    return Map.copyOf(numbered);
  }
}
