package dev.tine.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Value;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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

  /** Takes content whose checksum has been checked. */
  SortedFile(Bytes content) {
    this.bytes = content.array();
    IntStream.Builder found = IntStream.builder();
    for (int at = 0; at < bytes.length; ) {
      found.add(at);
      int tag = pastBytes(at);
      at = bytes[tag] == 0 ? tag + 1 : pastBytes(pastNumber(tag));
    }
    this.starts = found.add(bytes.length).build().toArray();
  }

  /** A file of these keys and values. A null value removes its key. */
  static SortedFile of(Map<String, @Nullable Value> values) {
    List<String> keys = new ArrayList<>(values.keySet());
    keys.sort(ItemKey::compare);
    ByteWriter out = new ByteWriter();
    keys.forEach(key -> out.text(key, 0).value(values.get(key)));
    return new SortedFile(new Bytes(out.toByteArray()));
  }

  int count() {
    return starts.length - 1;
  }

  long size() {
    return bytes.length;
  }

  /** The memory that it takes. */
  long weight() {
    return bytes.length + (long) Integer.BYTES * starts.length;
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

  String key(int entry) {
    int from = pastNumber(starts[entry]);
    return new String(bytes, from, pastBytes(starts[entry]) - from, UTF_8);
  }

  boolean isRemoval(int entry) {
    return bytes[pastBytes(starts[entry])] == 0;
  }

  @Nullable Value value(int entry) {
    return new ByteReader(Arrays.copyOfRange(bytes, pastBytes(starts[entry]), starts[entry + 1]))
        .value();
  }

  void copy(int entry, ByteArrayOutputStream out) {
    out.write(bytes, starts[entry], starts[entry + 1] - starts[entry]);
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
