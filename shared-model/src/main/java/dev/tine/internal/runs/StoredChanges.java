package dev.tine.internal.runs;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A row's changes as a run stores them. A checkpoint passes most of them on without decoding. */
final class StoredChanges extends AbstractList<Change> implements RandomAccess {
  private final byte[] bytes;
  private final int[] starts;
  private final @Nullable Change[] decoded;

  StoredChanges(byte[] bytes) {
    int[] found = new int[8];
    int size = 0;
    for (ByteReader in = new ByteReader(bytes); in.hasMore(); Change.skipRest(in.number(), in)) {
      found = size < found.length ? found : Arrays.copyOf(found, 4 * size);
      found[size++] = in.position();
    }
    this.bytes = bytes;
    this.starts = found;
    this.decoded = new Change[size];
  }

  @Override
  public Change get(int index) {
    Change change = decoded[Objects.checkIndex(index, size())];
    if (change == null) {
      change = Change.read(new ByteReader(bytes, starts[index]), 0);
      decoded[index] = change;
    }
    return change;
  }

  @Override
  public int size() {
    return decoded.length;
  }

  void write(ByteWriter out) {
    out.copy(bytes, 0, bytes.length);
  }
}
