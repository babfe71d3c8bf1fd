package dev.tine.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file in memory: keys in the order of their UTF-8 bytes, each with a value, or with none if it
 * has been removed. It stays in its stored form, which takes a tenth of the memory that a map of
 * objects would.
 */
final class SortedFile {
  private final byte[] bytes;

  /** Where each entry starts, and last where the file ends. */
  private final int[] starts;

  /** Made at its first use. Two threads may both make one, and either will do. */
  private @Nullable KeyIndex index;

  /** Takes content whose checksum has been checked. */
  SortedFile(Bytes content) {
    this.bytes = content.array();
    int[] found = new int[16];
    int count = 0;
    for (int at = 0; at < bytes.length; found[count] = at) {
      if (++count == found.length) {
        found = Arrays.copyOf(found, 2 * count);
      }
      int tag = pastBytes(at);
      at = bytes[tag] == 0 ? tag + 1 : pastBytes(pastNumber(tag));
    }
    this.starts = Arrays.copyOf(found, count + 1);
  }

  private SortedFile(byte[] bytes, int[] starts) {
    this.bytes = bytes;
    this.starts = starts;
  }

  /**
   * A file of these entries. One with no value removes its key. They are encoded in the order in
   * which they lie in memory, and sorted as bytes, which spares a cache miss for each.
   */
  static SortedFile of(List<Entry> entries) {
    ByteWriter out = new ByteWriter();
    int[] places = new int[entries.size() + 1];
    for (int i = 0; i < entries.size(); i++) {
      places[i + 1] = out.bytes(entries.get(i).key()).value(entries.get(i).value()).size();
    }
    byte[] unsorted = out.toByteArray();
    byte[] bytes = new byte[unsorted.length];
    int[] starts = new int[places.length];
    int[] order = KeyBytes.order(entries);
    for (int i = 0; i < order.length; i++) {
      int length = places[order[i] + 1] - places[order[i]];
      System.arraycopy(unsorted, places[order[i]], bytes, starts[i], length);
      starts[i + 1] = starts[i] + length;
    }
    return new SortedFile(bytes, starts);
  }

  int count() {
    return starts.length - 1;
  }

  long size() {
    return bytes.length;
  }

  /** The memory that it takes. */
  long weight() {
    return bytes.length + (index == null ? 1L : 3L) * Integer.BYTES * starts.length;
  }

  Bytes content() {
    return new Bytes(bytes);
  }

  /** The index of the first entry whose key is not under this one. */
  int lowerBound(byte[] key) {
    int low = 0;
    int high = count();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(middle, key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  int compare(int entry, byte[] key) {
    return Arrays.compareUnsigned(
        bytes, pastNumber(starts[entry]), pastBytes(starts[entry]), key, 0, key.length);
  }

  int compare(int entry, SortedFile other, int otherEntry) {
    int theirs = other.starts[otherEntry];
    return Arrays.compareUnsigned(
        bytes,
        pastNumber(starts[entry]),
        pastBytes(starts[entry]),
        other.bytes,
        other.pastNumber(theirs),
        other.pastBytes(theirs));
  }

  KeyIndex index() {
    KeyIndex made = index;
    if (made == null) {
      made = new KeyIndex(this);
      index = made;
    }
    return made;
  }

  long prefix(int entry) {
    return KeyBytes.prefix(bytes, pastNumber(starts[entry]), pastBytes(starts[entry]));
  }

  int hash(int entry) {
    return KeyBytes.hash(bytes, pastNumber(starts[entry]), pastBytes(starts[entry]));
  }

  String key(int entry) {
    int from = pastNumber(starts[entry]);
    return new String(bytes, from, pastBytes(starts[entry]) - from, UTF_8);
  }

  boolean isRemoval(int entry) {
    return bytes[pastBytes(starts[entry])] == 0;
  }

  @Nullable Value value(int entry) {
    return new ByteReader(bytes, pastBytes(starts[entry])).value();
  }

  void copy(int entry, ByteWriter out) {
    out.copy(bytes, starts[entry], starts[entry + 1]);
  }

  private int pastNumber(int from) {
    int at = from;
    while (bytes[at] < 0) {
      at++;
    }
    return at + 1;
  }

  /** Skips a length and that many bytes. */
  private int pastBytes(int from) {
    int length = 0;
    int at = from;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[at++];
      length |= (next & 0x7F) << shift;
      if (next >= 0) {
        return at + length;
      }
    }
  }
}
