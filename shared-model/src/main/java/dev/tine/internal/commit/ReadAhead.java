package dev.tine.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.state.CellAddress;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store.Put;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets the writer who is next in line read cells together with the head that it watches, so that it
 * can publish as soon as the lane is free. It guesses that it will need the keys of its last txid.
 */
final class ReadAhead {
  private static final int MOST_CELLS = 16;

  /** A larger cell costs more than one read unit. */
  private static final int MOST_BYTES = 3_000;

  private ReadAhead() {}

  /** Notes the cells of a txid that has committed. */
  static void remember(Shortcuts shortcuts, LaneCells cells, List<Put> written) {
    shortcuts.lastWritten =
        written.size() > MOST_CELLS
            ? List.of()
            : written.stream()
                .map(put -> (Cell) put.item())
                .filter(cell -> cells.has(cell.key()) && cell.valueBytes() <= MOST_BYTES)
                .map(cell -> CellAddress.of(cell.key()))
                .toList();
  }

  /** The cells to read with a lane's head, which was last seen as {@code before}. */
  static List<ItemKey> keys(Shortcuts shortcuts, int lane, Head before) {
    OpenIntent open = before.open();
    if (open == null || open.parts() > 0 || open.isReservation()) {
      return List.of();
    }
    return shortcuts.lastWritten.stream().map(address -> address.in(lane)).toList();
  }

  /**
   * [read-ahead-past-intent] Keeps the cells that are sure to be right for the head that was read
   * with them. The two were read in no order, but both after {@code before}. If the only write to
   * the head since then is the commit of the intent that was open, only the cells of that intent
   * can have changed. One of those is right if it has the intent's epoch.
   */
  static void keep(
      Shortcuts shortcuts,
      int lane,
      Head before,
      Head now,
      List<ItemKey> keys,
      Map<ItemKey, Item> found) {
    if (keys.isEmpty()
        || now.epoch() != before.epoch() + 1
        || now.committed() != before.committed() + 1) {
      return;
    }
    OpenIntent open = requireNonNull(before.open());
    Set<ItemKey> listed = new HashSet<>();
    Intent.decode(open.inline()).cells().forEach(change -> listed.add(change.old().key()));
    LaneCells cells = LaneCells.of(null, lane, now);
    for (ItemKey key : keys) {
      Cell cell = found.get(key) instanceof Cell stored ? stored : Cell.absent(key);
      if (listed.contains(key)
          ? cell.epoch() == open.epoch()
          : cell.epoch() < open.epoch() && cell.txid() < now.committed()) {
        cells.put(cell);
      }
    }
    shortcuts.cells = cells;
  }
}
