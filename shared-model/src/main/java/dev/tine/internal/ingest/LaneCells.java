package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.TineException;
import dev.tine.internal.read.CellReader;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The cells of one lane, as far as they have been read. Cells change only under an open intent, and
 * publishing one raises the head's epoch. So these are right while the epoch is the one noted here,
 * and a batch that was computed from stale ones cannot publish.
 */
final class LaneCells {
  private static final long MOST_KEPT_BYTES = 24 << 20;

  /** Not static: a native image would keep the heap of the machine that built it. */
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

  /** What a process knows of a lane that it has not written to in this attempt. */
  static LaneCells of(Warm warm, Lane lane) {
    LaneCells known = warm.cells;
    if (known == null
        || known.lane != lane.number()
        || known.epoch != lane.head().epoch()
        || known.weight > known.keptBytes) {
      known = new LaneCells(lane.number(), lane.head().epoch());
    }
    warm.cells = known;
    return known;
  }

  int lane() {
    return lane;
  }

  /** The cells at these keys, read from the store where they are not known. */
  List<Cell> load(
      Lane holder, CellReader reader, StateSpec<?, ?, ?> state, List<ItemKey> keys, int slice) {
    Cell[] loaded = new Cell[keys.size()];
    List<ItemKey> missing = new ArrayList<>();
    for (int i = 0; i < loaded.length; i++) {
      loaded[i] = cells.get(keys.get(i));
      if (loaded[i] == null) {
        missing.add(keys.get(i));
      }
    }
    reader.read(
        missing,
        slice,
        cell -> {
          holder.keepAlive("reading cells");
          requireNotAhead(holder, state, cell);
          put(cell);
        });
    for (int i = 0; i < loaded.length; i++) {
      loaded[i] = loaded[i] == null ? requireNonNull(cells.get(keys.get(i))) : loaded[i];
    }
    return Arrays.asList(loaded);
  }

  /** Takes in the cells of a commit, which left the head at this epoch. */
  void committed(List<Store.Put> puts, long headEpoch) {
    epoch = headEpoch;
    puts.forEach(put -> put((Cell) put.item()));
    if (weight > keptBytes) {
      cells.clear();
      weight = 0;
    }
  }

  private void put(Cell cell) {
    Cell old = cells.put(cell.key(), cell);
    weight += old == null ? weigh(cell) : cell.valueBytes() - old.valueBytes();
  }

  private static int weigh(Cell cell) {
    return 350 + cell.key().partition().length() + cell.key().sort().length() + cell.valueBytes();
  }

  /**
   * In a lane with no open intent, no cell is ahead of the head unless the two come from different
   * times.
   */
  private static void requireNotAhead(Lane holder, StateSpec<?, ?, ?> state, Cell cell) {
    boolean unfinished =
        cell.txid() == holder.txid()
            && state.placement().kind() != Guarantee.NON_TRANSACTIONAL
            && !Objects.equals(cell.value(), cell.prev());
    if (unfinished || cell.txid() > holder.txid() || cell.epoch() > holder.head().epoch()) {
      holder.confirm();
      throw new TineException(
          TineException.Kind.CONFLICT,
          ("A cell of state '%s' in lane %s is from txid %s, epoch %s, but the lane has committed"
                  + " only txid %s. Part of the table must have been restored. Restore both tables,"
                  + " whole, to one time.")
              .formatted(
                  state.name(), holder.number(), cell.txid(), cell.epoch(), holder.txid() - 1));
    }
  }
}
