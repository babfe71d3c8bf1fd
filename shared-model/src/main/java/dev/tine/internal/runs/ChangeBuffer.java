package dev.tine.internal.runs;

import dev.tine.internal.Lists;
import dev.tine.internal.store.ByteWriter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Changes to keys in any order, held in their stored form until they become a sorted file. */
public final class ChangeBuffer {
  /** So many keys, or bytes, fit no item, so the bytes that more blocks take do not matter. */
  private static final int MANY_KEYS = 2_048;

  private static final int MANY_BYTES = 64 << 10;

  private final PackedKeys keys = new PackedKeys();
  private final ByteWriter changes = new ByteWriter();
  private final BitSet deletes = new BitSet();

  /** Where each change starts, and then where the last one ends. */
  private int[] starts = new int[16];

  public void add(String key, Change change) {
    if (change.kind() == Change.Kind.DELETE) {
      deletes.set(keys.size());
    }
    keys.add(key);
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
   * @param onlyDeleted the keys whose other changes are left out, if there are any
   * @return the keys that have been written
   */
  public List<String> writeTo(SortedFileWriter file, @Nullable Predicate<String> onlyDeleted) {
    ByteWriter row = new ByteWriter();
    int[] order = KeyOrder.of(keys);
    int[] written = new int[order.length];
    int rows = 0;
    for (int i = 0; i < order.length; i++) {
      int index = order[i];
      if (onlyDeleted == null || deletes.get(index) || !onlyDeleted.test(keys.get(index))) {
        row.copy(changes, starts[index], starts[index + 1]);
      }
      if (row.size() > 0 && (i + 1 == order.length || !keys.areEqual(index, order[i + 1]))) {
        // Whoever reads an offset then need not unpack the rows of states with it.
        if ((order.length >= MANY_KEYS || changes.size() >= MANY_BYTES)
            && rows > 0
            && keys.digit(index, 0) != keys.digit(written[rows - 1], 0)) {
          file.endBlock();
        }
        keys.addTo(file, index, row);
        written[rows++] = index;
        row.clear();
      }
    }
    return Lists.view(rows, i -> keys.get(written[i]));
  }
}
