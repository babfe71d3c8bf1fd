package dev.tine.internal.read;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads cells by key, a slice at a time, and stops before they fill the heap. */
public final class CellReader {
  /** Cells to a call, where each may be as large as an item can be. */
  public static final int LARGE_SLICE = 200;

  private static final int BUCKET_SLICE = 2_000;
  private static final int NUMBER_SLICE = 10_000;

  private final Store store;
  private long bytes;

  public CellReader(Store store) {
    this.store = store;
  }

  /** How many of a state's buckets, or else of its keys' own cells, to read in one call. */
  public static int slice(StateSpec<?, ?, ?> state, boolean buckets) {
    if (buckets) {
      return BUCKET_SLICE;
    }
    return state.hasSmallValues() ? NUMBER_SLICE : LARGE_SLICE;
  }

  /** Shows the cell at each key, an {@linkplain Cell#absent absent} one if there is none. */
  public void read(List<ItemKey> keys, int slice, Consumer<Cell> out) {
    for (int from = 0; from < keys.size(); from += slice) {
      List<ItemKey> some = keys.subList(from, Math.min(keys.size(), from + slice));
      Map<ItemKey, Item> found = store.get(some);
      for (ItemKey key : some) {
        Cell cell = found.get(key) instanceof Cell stored ? stored : Cell.absent(key);
        count(cell.valueBytes());
        out.accept(cell);
      }
    }
  }

  /** Counts bytes that will be held. */
  public void count(int more) {
    bytes += more;
    if (bytes > Limits.LOADED_BYTES) {
      throw new TineException(
          TineException.Kind.TOO_LARGE,
          "A query or a message may load at most " + Limits.LOADED_BYTES + " bytes of state.");
    }
  }
}
