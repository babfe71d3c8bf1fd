package dev.tine.upgrade.internal;

import dev.tine.internal.TineException;
import dev.tine.internal.records.Position;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.Value;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The old release's lanes, once none of them can commit again. They say what counts of a cell or a
 * receipt. An intent that was left open needs no undo: whatever it has written, or still writes,
 * keeps the committed value beside its own.
 *
 * @param txids the last committed txid of each lane
 * @param records how many records they have applied
 */
record Lanes(List<Long> txids, long records) {

  /** The committed value of an opaque cell whose key ends in its lane. */
  @Nullable Value value(Item cell) {
    return value(cell, OldItems.lane(cell.key()));
  }

  @Nullable Value value(Item cell, int lane) {
    return OldItems.value(cell, isPending(cell, lane));
  }

  /** How far a receipt has committed, if at all. */
  Optional<Position> position(Item receipt) {
    return ItemFormat.parse(
        receipt,
        in -> {
          boolean pending = isPending(receipt, in.count("lane"));
          if (pending && in.has("prevLength")) {
            String kept = in.text("pos").substring(0, in.count("prevLength"));
            return Optional.of(new Position(kept, in.count("prevIndex"), 0));
          }
          String name = pending ? "prev" : "pos";
          return in.has(name)
              ? Optional.of(
                  new Position(
                      in.text(name), in.count(name + "Index"), in.number(name + "Arrived")))
              : Optional.empty();
        });
  }

  /** Whether an item is from its lane's next txid. It throws if it is from a later one still. */
  boolean isPending(Item item, int lane) {
    long txid = item.attributes().number("tx");
    if (txid > txids.get(lane) + 1) {
      throw new TineException(
          TineException.Kind.CONFLICT,
          ("An item is from txid %s of lane %s, which has committed only txid %s, so the upgrade has"
                  + " stopped. Restore both tables and the states' stores, whole, to one time.")
              .formatted(txid, lane, txids.get(lane)));
    }
    return txid > txids.get(lane);
  }
}
