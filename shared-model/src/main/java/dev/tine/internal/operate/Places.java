package dev.tine.internal.operate;

import dev.tine.internal.commit.Change;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.Table;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Turns the key at which a page of items ended into an operation's place, and back. */
final class Places {
  private Places() {}

  static @Nullable ItemKey key(Operation.Place place) {
    if (place.cursor().isEmpty()) {
      return null;
    }
    Cursor cursor = Cursor.decode(place.cursor());
    return new ItemKey(Table.STATE, cursor.first(), cursor.second());
  }

  /** The place after a page that ended at a key, or that was the last of its part. */
  static Operation.Place after(Operation.Place place, @Nullable ItemKey next) {
    return place.after(next == null ? null : new Cursor(next.partition(), next.sort()).encode());
  }

  /** Overwrites cells with tombstones, and returns how many held a value. */
  static long bury(
      Desk desk, Operation operation, List<ItemKey> keys, ToIntFunction<ItemKey> laneOf) {
    return desk.commitAll(
        keys,
        laneOf,
        (lane, some) -> {
          Procedure.requireCurrent(lane, operation);
          List<Cell> cells = Desk.load(lane, some);
          long now = desk.session().now();
          return new Desk.Draft(
              cells.stream().map(cell -> Change.tombstone(cell, now)).toList(),
              List.of(),
              cells.stream().filter(cell -> cell.value() != null).count());
        });
  }
}
