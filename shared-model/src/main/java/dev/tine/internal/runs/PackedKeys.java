package dev.tine.internal.runs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/** A list of keys in one array, where the processor's cache and the collector have little to do. */
final class PackedKeys {
  private byte[] bytes = new byte[128];

  /** Where each key starts, and then where the last one ends. */
  private int[] starts = new int[16];

  private int size;

  /** Adds a key that has the first bytes of the last one, and then some others. */
  void add(int shared, byte[] rest, int from, int length) {
    int at = starts[size];
    int end = at + shared + length;
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
    }
    if (shared > 0) {
      System.arraycopy(bytes, starts[size - 1], bytes, at, shared);
    }
    System.arraycopy(rest, from, bytes, at + shared, length);
    if (++size == starts.length) {
      starts = Arrays.copyOf(starts, 2 * size);
    }
    starts[size] = end;
  }

  int size() {
    return size;
  }

  /** Roughly the memory that it takes. */
  long weight() {
    return bytes.length + (long) Integer.BYTES * starts.length;
  }

  String get(int index) {
    return new String(bytes, starts[index], starts[index + 1] - starts[index], ISO_8859_1);
  }

  /** One more than a key's byte at a place, or 0 past its end. */
  int digit(int index, int place) {
    int at = starts[index] + place;
    return at < starts[index + 1] ? (bytes[at] & 0xFF) + 1 : 0;
  }

  /** How many bytes two keys share from a place on, which both must reach. */
  int shared(int one, int other, int place) {
    int from = starts[one] + place;
    int differs =
        Arrays.mismatch(
            bytes, from, starts[one + 1], bytes, starts[other] + place, starts[other + 1]);
    return differs < 0 ? starts[one + 1] - from : differs;
  }

  int compare(int index, byte[] key) {
    return Arrays.compareUnsigned(bytes, starts[index], starts[index + 1], key, 0, key.length);
  }
}
