package dev.tine.internal.store;

import dev.tine.internal.LimitExceeded;
import dev.tine.internal.Limits;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads cells by key, a slice at a time, and stops before they fill the heap. */
public final class CellReader {
  /** Cells to a call, where each may be as large as an item can be. */
  public static final int LARGE_SLICE = 200;

  private final Store store;
  private long bytes;

  public CellReader(Store store) {
    this.store = store;
  }

  /** Shows the cell at each key, an {@linkplain Cell#absent absent} one if there is none. */
  public void read(List<ItemKey> keys, int slice, Consumer<Cell> out) {
    for (int from = 0; from < keys.size(); from += slice) {
      List<ItemKey> some = keys.subList(from, Math.min(keys.size(), from + slice));
      Map<ItemKey, Item> found = store.get(some);
      for (ItemKey key : some) {
        Cell cell = found.get(key) instanceof Cell stored ? stored : Cell.absent(key);
        bytes = requireRoom(bytes + cell.valueBytes());
        out.accept(cell);
      }
    }
  }

  /** Returns its argument, unless a query or a message may not hold so many bytes of state. */
  public static long requireRoom(long bytes) {
    if (bytes > Limits.LOADED_BYTES) {
      throw new LimitExceeded(
          "A query or a message may load at most " + Limits.LOADED_BYTES + " bytes of state.");
    }
    return bytes;
  }
}
