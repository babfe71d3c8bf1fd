package dev.tine.internal.ingest;

import dev.tine.internal.Limits;
import dev.tine.internal.commit.Change;
import dev.tine.internal.read.DeadLetter;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Turns rejected records into the cells of dead letters. */
final class Rejections {
  private static final int SOURCE_BYTES = 1_500;

  private Rejections() {}

  /**
   * A dead letter's id holds the epoch at which its attempt publishes. Only one attempt can publish
   * at an epoch, so none of these cells exists yet.
   */
  static List<Change> cells(
      Addresses addresses, Piece piece, Receipt.Owner owner, List<Computation.Rejected> rejected) {
    List<Change> changes = new ArrayList<>();
    for (int i = 0; i < rejected.size(); i++) {
      InputRecord record = rejected.get(i).record();
      Message message = piece.messages().get(record.message());
      DeadLetter letter =
          new DeadLetter(
              DeadLetter.id(owner.lane(), owner.epoch(), i),
              piece.stream().name(),
              Bytes.of(message.identity().describe()).slice(0, SOURCE_BYTES).toString(),
              rejected.get(i).cause(),
              message.arrived(),
              record.opened(),
              record.data().size(),
              record.data().slice(0, DeadLetter.START_BYTES));
      Iterator<Value> values = letter.values(record.data()).iterator();
      for (ItemKey key : letter.keys(addresses)) {
        changes.add(new Change(Cell.absent(key), Guarantee.OPAQUE, values.next(), Item.NEVER));
      }
    }
    return changes;
  }

  /** Describes the first few, for a piece that so many of its batch's messages come before. */
  static List<Outcome.Letter> first(
      Receipt.Owner owner, List<Computation.Rejected> rejected, int messagesBefore) {
    return IntStream.range(0, Math.min(rejected.size(), Limits.DEAD_LETTERS_IN_REPLY))
        .mapToObj(
            i ->
                new Outcome.Letter(
                    DeadLetter.id(owner.lane(), owner.epoch(), i),
                    messagesBefore + rejected.get(i).record().message(),
                    rejected.get(i).cause()))
        .toList();
  }
}
