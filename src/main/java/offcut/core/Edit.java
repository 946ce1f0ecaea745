package offcut.core;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Splices that are made together. They are sorted and do not overlap. */
public record Edit(List<Splice> splices) {
  public static final Edit NONE = new Edit(List.of());

  private static final Comparator<Splice> INSERTIONS_THEN_OUTERMOST =
      Comparator.comparingInt(Splice::start)
          .thenComparingInt(s -> s.start() == s.end() ? Integer.MIN_VALUE : -s.end());

  /** Where splices overlap, the outer or earlier one wins. */
  public Edit {
    List<Splice> kept = new ArrayList<>(splices);
    if (kept.size() > 1) {
      kept.sort(INSERTIONS_THEN_OUTERMOST);
      int count = 1;
      for (Splice splice : kept.subList(1, kept.size())) {
        if (splice.start() >= kept.get(count - 1).end()) {
          kept.set(count++, splice);
        }
      }
      kept = kept.subList(0, count);
    }
    splices = List.copyOf(kept);
  }

  public static Edit replace(Span span, String text) {
    return new Edit(List.of(new Splice(span.start(), span.end(), text)));
  }

  public static Edit delete(Span span) {
    return replace(span, "");
  }

  public static Edit delete(int start, int end) {
    return start < end ? delete(Span.of(start, end)) : NONE;
  }

  public static Edit insert(int offset, String text) {
    return replace(Span.of(offset, offset), text);
  }

  /** Leaves only {@code inner} of {@code outer}. */
  public static Edit hoist(Span inner, Span outer) {
    return delete(outer.start(), inner.start()).and(delete(inner.end(), outer.end()));
  }

  public static Edit all(Stream<Edit> edits) {
    return new Edit(edits.flatMap(edit -> edit.splices.stream()).toList());
  }

  public Edit and(Edit other) {
    List<Splice> both = new ArrayList<>(splices);
    both.addAll(other.splices);
    return new Edit(both);
  }

  public boolean isEmpty() {
    return splices.isEmpty();
  }

  public boolean onlyDeletes() {
    return splices.stream().allMatch(splice -> splice.text().isEmpty());
  }
}
