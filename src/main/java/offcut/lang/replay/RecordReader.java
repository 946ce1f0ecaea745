package offcut.lang.replay;

import com.google.common.io.ByteSource;
import com.google.common.primitives.Ints;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Reads a recording from its start, an element at a time, so that its size does not matter. A
 * recording is a run of records in the machine's byte order:
 *
 * <pre>
 * int64 execution;  int32 slot, type, rank, lower[rank], extent[rank];  the values, first index fastest
 * </pre>
 *
 * Fortran writes an array as one record, and C each element that is used as a record of its own.
 */
final class RecordReader implements Closeable {
  private static final int MOST_DIMENSIONS = 15;
  private static final int HEADER_BYTES = Long.BYTES + 3 * Integer.BYTES;

  long execution;
  int slot;
  NumberType type = NumberType.INT;
  int rank;
  final int[] lower = new int[MOST_DIMENSIONS];
  final int[] extent = new int[MOST_DIMENSIONS];

  /** The subscripts of the present element. */
  final int[] index = new int[MOST_DIMENSIONS];

  private final InputStream in;
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.nativeOrder());
  private long count;
  private long read;
  private long bits;
  private long imaginaryBits;

  RecordReader(ByteSource recording) throws IOException {
    in = recording.openStream();
    buffer.flip();
  }

  /** Whether so many bytes are left. A program that has died may have cut its last record short. */
  private boolean has(int bytes) throws IOException {
    if (buffer.remaining() < bytes) {
      buffer.compact();
      int got = in.readNBytes(buffer.array(), buffer.position(), buffer.remaining());
      buffer.position(buffer.position() + got).flip();
    }
    return buffer.remaining() >= bytes;
  }

  /** Goes to the next record, past the rest of this one. */
  boolean nextRecord() throws IOException {
    for (long rest = (count - read) * type.size(); rest > 0 && has(1); ) {
      int step = (int) Math.min(rest, buffer.remaining());
      buffer.position(buffer.position() + step);
      rest -= step;
    }
    if (!has(HEADER_BYTES)) {
      return false;
    }
    execution = buffer.getLong();
    slot = buffer.getInt();
    int code = buffer.getInt();
    type = code == type.code() ? type : NumberType.of(code);
    rank = buffer.getInt();
    if (rank < 0 || rank > MOST_DIMENSIONS || !has(2 * rank * Integer.BYTES)) {
      return false;
    }
    count = 1;
    read = 0;
    for (int i = 0; i < rank; i++) {
      lower[i] = buffer.getInt();
    }
    for (int i = 0; i < rank; i++) {
      extent[i] = buffer.getInt();
      count *= Math.max(0, extent[i]);
    }
    return true;
  }

  /** Goes to the next element of this record. */
  boolean nextElement() throws IOException {
    if (read == count || !type.isKnown() || !has(type.size())) {
      return false;
    }
    long position = read++;
    for (int i = 0; i < rank; i++) {
      index[i] = lower[i] + (int) (position % extent[i]);
      position /= extent[i];
    }
    bits = readPart();
    imaginaryBits = type.sort() == NumberType.Sort.COMPLEX ? readPart() : 0;
    return true;
  }

  private long readPart() {
    boolean isUnsigned = type.sort() == NumberType.Sort.UNSIGNED;
    return switch (type.partSize()) {
      case Byte.BYTES -> isUnsigned ? Byte.toUnsignedLong(buffer.get()) : buffer.get();
      case Short.BYTES -> isUnsigned ? Short.toUnsignedLong(buffer.getShort()) : buffer.getShort();
      case Integer.BYTES -> isUnsigned ? Integer.toUnsignedLong(buffer.getInt()) : buffer.getInt();
      default -> buffer.getLong();
    };
  }

  Value value() {
    return new Value(type, bits, imaginaryBits);
  }

  boolean hasSameBitsAs(RecordReader other) {
    return bits == other.bits && imaginaryBits == other.imaginaryBits;
  }

  List<Integer> subscripts() {
    return Ints.asList(Arrays.copyOf(index, rank));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
