package dev.tine.internal.runs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tine.internal.store.ByteReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The rows that a sorted file compresses together. Their changes are decoded when asked for. */
final class Block {
  private static final int BYTES_AROUND_KEY = 56;

  private final byte[] bytes;
  private final List<String> keys = new ArrayList<>();
  private int[] offsets = new int[64];
  private long weight;

  Block(byte[] bytes) {
    this.bytes = bytes;
    weight = bytes.length;
    byte[] key = new byte[0];
    for (ByteReader in = new ByteReader(bytes); in.hasMore(); in.skip(in.count())) {
      int shared = in.count();
      byte[] rest = in.bytes();
      key = Arrays.copyOf(key, shared + rest.length);
      System.arraycopy(rest, 0, key, shared, rest.length);
      if (keys.size() == offsets.length) {
        offsets = Arrays.copyOf(offsets, 2 * offsets.length);
      }
      offsets[keys.size()] = in.position();
      keys.add(new String(key, ISO_8859_1));
      weight += key.length + BYTES_AROUND_KEY;
    }
  }

  /** Roughly the memory that it takes. */
  long weight() {
    return weight;
  }

  int size() {
    return keys.size();
  }

  /** The index of the first row whose key is this or a later one. */
  int seek(String key) {
    int found = Collections.binarySearch(keys, key);
    return found < 0 ? -found - 1 : found;
  }

  String key(int index) {
    return keys.get(index);
  }

  Row row(int index) {
    ByteReader in = new ByteReader(bytes, offsets[index]);
    int length = in.count();
    int end = in.position() + length;
    List<Change> changes = new ArrayList<>(1);
    while (in.position() < end) {
      changes.add(Change.read(in));
    }
    return new Row(keys.get(index), changes);
  }
}
