package offcut.search;

import java.util.List;
import java.util.function.Function;
import offcut.core.Size;
import offcut.core.Source;

/** The best source so far. The stages of a run improve it in turn, and its listener saves it. */
public final class BestResult {
  /** Told of each new best source, and of the passes that each made one of its edits. */
  @FunctionalInterface
  public interface Listener {
    void changed(Source best, Size size, List<String> passes, int tokensRemoved);
  }

  private final Function<String, Size> measure;
  private final Listener listener;
  private Source source;
  private Size size;

  /** The start must be known to fail. */
  public BestResult(Source start, Function<String, Size> measure, Listener listener) {
    this.measure = measure;
    this.listener = listener;
    source = start;
    size = measure.apply(start.text());
  }

  public Source source() {
    return source;
  }

  public Size size() {
    return size;
  }

  Size sizeOf(Source candidate) {
    return measure.apply(candidate.text());
  }

  /** Takes another source that is known to fail, such as an earlier best. */
  public void replace(Source other, String stage) {
    replace(other, measure.apply(other.text()), List.of(stage));
  }

  void replace(Source other, Size otherSize, List<String> passes) {
    int removed = size.tokens() - otherSize.tokens();
    source = other;
    size = otherSize;
    listener.changed(source, size, passes, removed);
  }

  /** From now on, edits change exactly the bytes that they name. */
  public void editVerbatim() {
    source = source.verbatim();
  }

  /** A separate result, of whose changes nobody is told. */
  BestResult branch(Source start) {
    return new BestResult(start, measure, (best, smaller, passes, removed) -> {});
  }
}
