package dev.tine.internal.runs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Item;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Changes to keys in any order, held in their stored form until they become a sorted file. */
public final class ChangeBuffer {
  private final PackedKeys keys = new PackedKeys();
  private final ByteWriter changes = new ByteWriter();
  private final BitSet deletes = new BitSet();

  /** Where each change starts, and then where the last one ends. */
  private int[] starts = new int[16];

  public void add(String key, Change change) {
    if (change.kind() == Change.Kind.DELETE) {
      deletes.set(keys.size());
    }
    keys.add(0, key.getBytes(ISO_8859_1), 0, key.length());
    change.write(changes);
    if (keys.size() == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
    }
    starts[keys.size()] = changes.size();
  }

  public boolean isEmpty() {
    return keys.size() == 0;
  }

  /**
   * Writes a row for each key, with its changes as they came.
   *
   * @param onlyDeleted the keys whose other changes are left out
   * @return the keys that have been written
   */
  public List<String> writeTo(SortedFileWriter file, Predicate<String> onlyDeleted) {
    List<String> written = new ArrayList<>(keys.size());
    ByteWriter row = new ByteWriter();
    int[] order = KeyOrder.of(keys);
    String next = isEmpty() ? "" : keys.get(order[0]);
    for (int i = 0; i < order.length; i++) {
      String key = next;
      if (deletes.get(order[i]) || !onlyDeleted.test(key)) {
        row.copy(changes, starts[order[i]], starts[order[i] + 1]);
      }
      next = i + 1 < order.length ? keys.get(order[i + 1]) : "";
      if (row.size() > 0 && !next.equals(key)) {
        file.add(key, row, Item.NEVER);
        written.add(key);
        row.clear();
      }
    }
    return written;
  }
}
