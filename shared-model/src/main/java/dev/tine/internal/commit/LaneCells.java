package dev.tine.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store.Put;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A cache of one lane's cells. Cells change only under an open intent, and publishing one raises
 * the head's epoch. So the cache is right for as long as the head has the epoch that is noted here.
 * A batch that was computed from an older cache cannot publish, since the head's epoch has moved.
 */
final class LaneCells {
  private static final long MOST_KEPT_BYTES = 24 << 20;

  /**
   * This is not static, since a native image would keep the heap size of the machine that built it.
   */
  private final long keptBytes = keptBytes(Runtime.getRuntime().maxMemory());

  private final int lane;
  private final Map<ItemKey, Cell> cells = new HashMap<>();
  private long epoch;
  private long weight;

  private LaneCells(int lane, long epoch) {
    this.lane = lane;
    this.epoch = epoch;
  }

  /** Roughly the memory that is kept from one txid to the next, in a heap of this size. */
  static long keptBytes(long heapBytes) {
    return Math.min(MOST_KEPT_BYTES, heapBytes / 10);
  }

  /**
   * Returns {@code known} if it is right for a lane with this head, and otherwise an empty cache.
   */
  static LaneCells of(@Nullable LaneCells known, int lane, Head head) {
    boolean stale =
        known == null
            || known.lane != lane
            || known.epoch != head.epoch()
            || known.weight > known.keptBytes;
    return stale ? new LaneCells(lane, head.epoch()) : requireNonNull(known);
  }

  int lane() {
    return lane;
  }

  /** The cells at these keys. {@code fetch} must {@link #put} those that it is given. */
  List<Cell> load(List<ItemKey> keys, Consumer<List<ItemKey>> fetch) {
    Cell[] loaded = new Cell[keys.size()];
    List<ItemKey> missing = new ArrayList<>();
    for (int i = 0; i < loaded.length; i++) {
      loaded[i] = cells.get(keys.get(i));
      if (loaded[i] == null) {
        missing.add(keys.get(i));
      }
    }
    fetch.accept(missing);
    for (int i = 0; i < loaded.length; i++) {
      loaded[i] = loaded[i] == null ? requireNonNull(cells.get(keys.get(i))) : loaded[i];
    }
    return Arrays.asList(loaded);
  }

  /** Takes in the cells of a commit, which left the head at this epoch. */
  void committed(List<Put> puts, long headEpoch) {
    epoch = headEpoch;
    for (Put put : puts) {
      // A cell that was written without being read, as a dead letter's is, will not be read later.
      if (has(put.item().key())) {
        put((Cell) put.item());
      }
    }
    if (weight > keptBytes) {
      cells.clear();
      weight = 0;
    }
  }

  boolean has(ItemKey key) {
    return cells.containsKey(key);
  }

  void put(Cell cell) {
    Cell old = cells.put(cell.key(), cell);
    weight += old == null ? weigh(cell) : cell.valueBytes() - old.valueBytes();
  }

  private static int weigh(Cell cell) {
    return 350 + cell.key().partition().length() + cell.key().sort().length() + cell.valueBytes();
  }
}
