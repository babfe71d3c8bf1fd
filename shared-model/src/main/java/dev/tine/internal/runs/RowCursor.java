package dev.tine.internal.runs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Steps through the rows of a layer in their stored form. One that is at no row sorts last. */
final class RowCursor {
  /** Keys of this length and more are not told apart by two words. */
  private static final int LONG_KEY = 2 * Long.BYTES;

  private static final int LENGTH_MASK = 0xFF;

  private Slices.Slice slice = new Slices.Slice(new byte[0], 0, 0, "", 0);
  private ByteBuffer key = ByteBuffer.allocate(4 * LONG_KEY);
  private int keyLength;
  private int changesAt;
  private int end;

  /** The key's first 15 bytes and then its length, up to 16. At no row, all bits are set. */
  private long high = -1;

  private long low = -1;

  /** Moves to the first row of a slice, if it has one. */
  void start(Slices.Slice next) {
    slice = next;
    end = next.from();
    setKey(0, next.firstKey().getBytes(ISO_8859_1), 0, next.firstKey().length());
    advance();
  }

  /** Moves to the next row of its slice, if there is one. */
  void advance() {
    if (end >= slice.to()) {
      high = -1;
      low = -1;
      return;
    }
    ByteReader in = new ByteReader(slice.bytes(), end);
    int shared = in.count();
    int rest = in.count();
    setKey(shared, slice.bytes(), in.position(), rest);
    in.skip(rest);
    int length = in.count();
    changesAt = in.position();
    end = changesAt + length;
    high = word(0);
    low = (word(Long.BYTES) & ~LENGTH_MASK) | Math.min(keyLength, LONG_KEY);
  }

  /** Moves to the row that another is at, and no further. */
  void copy(RowCursor other) {
    slice = other.slice;
    changesAt = other.changesAt;
    end = other.end;
    high = other.high;
    low = other.low;
    setKey(0, other.key.array(), 0, other.keyLength);
  }

  boolean isAtRow() {
    return low != -1;
  }

  /** Compares their keys. */
  int compare(RowCursor other) {
    if (high != other.high) {
      return high + Long.MIN_VALUE < other.high + Long.MIN_VALUE ? -1 : 1;
    }
    if (low != other.low) {
      return low + Long.MIN_VALUE < other.low + Long.MIN_VALUE ? -1 : 1;
    }
    return (low & LENGTH_MASK) == LONG_KEY
        ? Arrays.compareUnsigned(key.array(), 0, keyLength, other.key.array(), 0, other.keyLength)
        : 0;
  }

  String key() {
    return new String(key.array(), 0, keyLength, ISO_8859_1);
  }

  List<Change> changes() {
    return Change.readAll(new ByteReader(slice.bytes(), changesAt), end, slice.txid());
  }

  /** Writes the row's changes as a run stores them. */
  void copyChanges(ByteWriter out) {
    if (slice.txid() == 0) {
      out.copy(slice.bytes(), changesAt, end);
      return;
    }
    for (ByteReader in = new ByteReader(slice.bytes(), changesAt); in.position() < end; ) {
      long tag = in.number();
      int rest = in.position();
      Change.skipRest(tag, in);
      out.number(Change.stamped(tag, slice.txid())).copy(slice.bytes(), rest, in.position());
    }
  }

  private void setKey(int shared, byte[] rest, int from, int length) {
    keyLength = shared + length;
    if (keyLength > key.capacity()) {
      key = ByteBuffer.wrap(Arrays.copyOf(key.array(), 2 * keyLength));
    }
    System.arraycopy(rest, from, key.array(), shared, length);
  }

  /** Eight bytes of the key from a place on, with zeros past its end. */
  private long word(int place) {
    int left = Math.max(0, keyLength - place);
    long word = key.getLong(place);
    return left >= Long.BYTES ? word : word & ~(-1L >>> (Byte.SIZE * left));
  }
}
