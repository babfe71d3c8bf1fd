package dev.tine.internal.runs;

import dev.tine.internal.store.ByteReader;
import java.util.Arrays;
import java.util.List;

/** The rows that a sorted file compresses together. Their changes are decoded when asked for. */
final class Block {
  private final byte[] bytes;
  private final PackedKeys keys = new PackedKeys();
  private int[] offsets = new int[16];

  Block(byte[] bytes) {
    this.bytes = bytes;
    for (ByteReader in = new ByteReader(bytes); in.hasMore(); in.skip(in.count())) {
      int shared = in.count();
      int rest = in.count();
      in.skip(rest);
      if (keys.size() == offsets.length) {
        offsets = Arrays.copyOf(offsets, 2 * offsets.length);
      }
      offsets[keys.size()] = in.position();
      keys.add(shared, bytes, in.position() - rest, rest);
    }
  }

  /** Roughly the memory that it takes. */
  long weight() {
    return bytes.length + keys.weight() + (long) Integer.BYTES * offsets.length;
  }

  int size() {
    return keys.size();
  }

  /** Compares a row's key with the bytes of another. */
  int compare(int index, byte[] key) {
    return keys.compare(index, key);
  }

  /** The index of the first row whose key is this or a later one. */
  int seek(String key) {
    int low = 0;
    for (int high = size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (key(middle).compareTo(key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  String key(int index) {
    return keys.get(index);
  }

  /** Takes the txid of a segment, whose changes carry none, or 0 for a run. */
  List<Change> changes(int index, long txid) {
    ByteReader in = new ByteReader(bytes, offsets[index]);
    int length = in.count();
    int end = in.position() + length;
    return Change.readAll(in, end, txid);
  }

  /** Its rows in a span. */
  Slices.Slice slice(Span span, long txid) {
    int first = seek(span.from());
    return new Slices.Slice(
        bytes, start(first), start(seek(span.to())), first < size() ? key(first) : "", txid);
  }

  /** The offset of a row, which is where the one before it ends. */
  private int start(int index) {
    if (index == 0) {
      return 0;
    }
    ByteReader in = new ByteReader(bytes, offsets[index - 1]);
    in.skip(in.count());
    return in.position();
  }
}
