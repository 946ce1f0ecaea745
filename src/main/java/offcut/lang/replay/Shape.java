package offcut.lang.replay;

import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The type of a variable, and the least and the greatest subscript in each of its dimensions. */
public record Shape(NumberType type, List<Integer> lower, List<Integer> upper) {
  /** With one element, whose subscripts are 0. */
  public static Shape single(NumberType type, int rank) {
    return new Shape(type, Collections.nCopies(rank, 0), Collections.nCopies(rank, 0));
  }

  public int rank() {
    return lower.size();
  }

  public long extent(int dimension) {
    return Math.max(0, 1L + upper.get(dimension) - lower.get(dimension));
  }

  public long count() {
    return IntStream.range(0, rank())
        .mapToLong(this::extent)
        .reduce(1, LongMath::saturatedMultiply);
  }

  /** The smallest shape of this type that holds the subscripts of both. */
  public Shape spanning(Shape other) {
    return new Shape(
        type,
        Streams.zip(lower.stream(), other.lower.stream(), Math::min).toList(),
        Streams.zip(upper.stream(), other.upper.stream(), Math::max).toList());
  }
}
