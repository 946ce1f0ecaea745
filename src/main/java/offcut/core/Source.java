package offcut.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.ImmutableLongArray;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/**
 * The bytes of a file, each with an identity that it keeps across edits.
 *
 * <p>The text holds one {@code char} for each byte, so no encoding is assumed or changed.
 */
public final class Source {
  private static final long LIBRARY = 1L << 32;
  private static final long INSERTED = 1L << 33;
  private static final String OPERATOR_CHARACTERS = "+-*/%&|^<>=!:.";

  private final String text;
  // A piece table: the byte at starts[i] + n has the identity origins[i] + n.
  private final int[] starts;
  private final long[] origins;
  private final boolean isVerbatim;

  private Source(String text, int[] starts, long[] origins, boolean isVerbatim) {
    this.isVerbatim = isVerbatim;
    this.text = text;
    this.starts = starts;
    this.origins = origins;
  }

  public static Source of(String text) {
    return new Source(text, new int[] {0}, new long[] {0}, false);
  }

  /** A source of which the given spans, in order, came from headers. */
  public static Source of(String text, List<Span> library) {
    Builder builder = new Builder(text.length(), false);
    int position = 0;
    for (Span span : library) {
      builder.append(text, position, span.start(), position);
      builder.append(text, span.start(), span.end(), LIBRARY + span.start());
      position = span.end();
    }
    builder.append(text, position, text.length(), position);
    return builder.build();
  }

  /** The same bytes, but {@link #apply} will neither add nor remove blanks around an edit. */
  public Source verbatim() {
    return new Source(text, starts, origins, true);
  }

  public String text() {
    return text;
  }

  public String text(Span span) {
    return text.substring(span.start(), span.end());
  }

  public byte[] bytes() {
    return text.getBytes(ISO_8859_1);
  }

  /** The identity of the byte at {@code offset}. */
  public long origin(int offset) {
    int piece = pieceAt(offset);
    return origins[piece] + offset - starts[piece];
  }

  /** Where a byte stood before any edit. Nothing for a byte that an edit has inserted. */
  public OptionalInt originalOffset(int offset) {
    long origin = origin(offset);
    return (origin & INSERTED) == 0 ? OptionalInt.of((int) origin) : OptionalInt.empty();
  }

  public boolean hasLibrary() {
    return Arrays.stream(origins).anyMatch(origin -> (origin & LIBRARY) != 0);
  }

  /** The bytes that did not come from headers. */
  public String withoutLibrary() {
    StringBuilder own = new StringBuilder();
    for (int piece = 0; piece < starts.length; piece++) {
      if ((origins[piece] & LIBRARY) == 0) {
        own.append(
            text, starts[piece], piece + 1 < starts.length ? starts[piece + 1] : text.length());
      }
    }
    return own.toString();
  }

  public boolean isLibrary(Span span) {
    return (origin(span.start()) & LIBRARY) != 0;
  }

  /** Hashes the identities of each splice's ends, so an edit keeps its key across other edits. */
  public long key(Edit edit) {
    long key = 0;
    for (Splice splice : edit.splices()) {
      key = mix(key, origin(splice.start()));
      key = mix(key, origin(Math.max(splice.start(), splice.end() - 1)));
      key = mix(key, splice.text().hashCode());
    }
    return key;
  }

  public Source apply(Edit edit) {
    return apply(edit, Span.of(0, text.length()));
  }

  /** What {@code span} becomes under the part of the edit that lies inside it. */
  public Source apply(Edit edit, Span span) {
    Builder builder = new Builder(span.end() - span.start(), isVerbatim);
    int position = span.start();
    for (Splice splice : edit.splices()) {
      if (span.contains(splice)) {
        copy(position, splice.start(), builder);
        String inserted = splice.text();
        long replaced = origin(splice.start());
        long origin = (mix(replaced, inserted.hashCode()) << 34) | INSERTED | (replaced & LIBRARY);
        builder.separateFrom(inserted, 0);
        builder.append(inserted, 0, inserted.length(), origin);
        position = builder.skipSpareBlanks(text, splice.end());
      }
    }
    copy(position, span.end(), builder);
    return builder.build();
  }

  private void copy(int from, int to, Builder builder) {
    if (from < to) {
      builder.separateFrom(text, from);
    }
    int position = from;
    for (int piece = pieceAt(from); position < to; piece++) {
      int end = piece + 1 < starts.length ? Math.min(to, starts[piece + 1]) : to;
      builder.append(text, position, end, origins[piece] + position - starts[piece]);
      position = end;
    }
  }

  private int pieceAt(int offset) {
    int found = Arrays.binarySearch(starts, offset);
    return found >= 0 ? found : -found - 2;
  }

  private static long mix(long hash, long value) {
    long mixed = (hash + value + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }

  /** Joins pieces so that adjacent tokens do not merge, and deletions leave no runs of blanks. */
  private static final class Builder {
    private final StringBuilder out;
    private final ImmutableIntArray.Builder starts = ImmutableIntArray.builder();
    private final ImmutableLongArray.Builder origins = ImmutableLongArray.builder();
    private final boolean isVerbatim;

    Builder(int capacity, boolean isVerbatim) {
      this.isVerbatim = isVerbatim;
      out = new StringBuilder(capacity);
    }

    void append(String from, int start, int end, long origin) {
      if (start < end) {
        starts.add(out.length());
        origins.add(origin);
        out.append(from.substring(start, end));
      }
    }

    void separateFrom(String next, int offset) {
      if (isVerbatim || out.isEmpty() || offset >= next.length()) {
        return;
      }
      char before = out.charAt(out.length() - 1);
      char after = next.charAt(offset);
      if (after == '#' && startsLine(next, offset) && !startsLine(out, out.length())) {
        append("\n", 0, 1, INSERTED);
      } else if ((isWord(before) && isWord(after)) || (isOperator(before) && isOperator(after))) {
        append(" ", 0, 1, INSERTED);
      }
    }

    int skipSpareBlanks(String next, int offset) {
      boolean atLineStart = startsLine(out, out.length());
      if (isVerbatim || (!atLineStart && out.charAt(out.length() - 1) != ' ')) {
        return offset;
      }
      int position = offset;
      while (position < next.length()
          && (next.charAt(position) == ' ' || (atLineStart && next.charAt(position) == '\n'))) {
        position++;
      }
      return position;
    }

    Source build() {
      int[] pieces = starts.build().toArray();
      long[] identities = origins.build().toArray();
      return out.isEmpty() ? of("") : new Source(out.toString(), pieces, identities, isVerbatim);
    }

    private static boolean startsLine(CharSequence text, int offset) {
      int i = offset - 1;
      while (i >= 0 && (text.charAt(i) == ' ' || text.charAt(i) == '\t')) {
        i--;
      }
      return i < 0 || (text.charAt(i) == '\n' && (i == 0 || text.charAt(i - 1) != '\\'));
    }

    private static boolean isWord(char c) {
      return Character.isLetterOrDigit(c) || c == '_' || c >= 0x80;
    }

    private static boolean isOperator(char c) {
      return OPERATOR_CHARACTERS.indexOf(c) >= 0;
    }
  }
}
