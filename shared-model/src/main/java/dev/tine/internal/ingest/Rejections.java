package dev.tine.internal.ingest;

import dev.tine.internal.read.DeadLetter;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.Layout;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Turns rejected records into the cells of dead letters. */
final class Rejections {
  private static final int SOURCE_BYTES = 1_500;

  private Rejections() {}

  /** Their ids hold the owner's epoch, which one attempt alone publishes, so all cells are new. */
  static List<Change> cells(
      Layout layout, Chunk chunk, Receipt.Owner owner, List<Computation.Rejected> rejected) {
    List<Change> changes = new ArrayList<>();
    for (int i = 0; i < rejected.size(); i++) {
      Entry entry = rejected.get(i).entry();
      Message message = chunk.messages().get(entry.message());
      DeadLetter letter =
          new DeadLetter(
              DeadLetter.id(owner.lane(), owner.epoch(), i),
              chunk.stream().name(),
              Bytes.of(sourceOf(message)).slice(0, SOURCE_BYTES).toString(),
              rejected.get(i).cause(),
              message.arrived(),
              entry.opened(),
              entry.data().size(),
              entry.data().slice(0, DeadLetter.START_BYTES));
      Iterator<Value> values = letter.values(entry.data()).iterator();
      for (ItemKey key : letter.keys(layout)) {
        changes.add(new Change(Cell.absent(key), Guarantee.OPAQUE, values.next(), Item.NEVER));
      }
    }
    return changes;
  }

  private static String sourceOf(Message message) {
    Origin origin = message.origin();
    int number = message.index() + 1;
    return switch (origin.kind()) {
      case SHARD ->
          "%s %s %s/%s".formatted(origin.source(), origin.id(), message.mark(), message.index());
      case MESSAGE -> origin.source() + " " + origin.id();
      case REQUEST -> "record " + number + " of HTTP request " + origin.id();
      case ANONYMOUS -> "record " + number + " of an HTTP request";
      case REPLAY -> "replay of " + origin.id();
    };
  }
}
