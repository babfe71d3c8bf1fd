package dev.tine.internal.ingest;

import dev.tine.internal.commit.LaneView;
import dev.tine.internal.commit.Session;
import dev.tine.internal.commit.Transaction;
import dev.tine.internal.commit.WriteSet;
import dev.tine.internal.read.DeadLetter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Gives dead letters up. It writes their receipts, and runs none of the topology. */
public final class Discard implements Transaction<Integer> {
  private final Receipts receipts;
  private final Session session;
  private final Consumer<LaneView> guard;
  private int pending;

  /** The {@code guard} sees each attempt's lane, and throws if the letters must stay after all. */
  public Discard(Session session, List<DeadLetter> letters, Consumer<LaneView> guard) {
    List<Message> messages =
        letters.stream()
            .map(
                letter ->
                    new Message(
                        new Identity.OfDeadLetter(letter.id()), letter.arrived(), Bytes.EMPTY))
            .toList();
    this.receipts = new Receipts(messages, true, Duration.ZERO, session.ledger().addresses());
    this.session = session;
    this.guard = guard;
  }

  @Override
  public List<ItemKey> reads() {
    return receipts.keys();
  }

  @Override
  public Map<ItemKey, Long> sharedReceipts() {
    return receipts.shared(session.now());
  }

  @Override
  public boolean isQuick() {
    return true;
  }

  @Override
  public boolean isNeeded(Map<ItemKey, Item> items) {
    pending = receipts.advance(items).cardinality();
    return pending > 0;
  }

  /** Its result is how many of the letters were still pending. */
  @Override
  public WriteSet<Integer> prepare(LaneView lane) {
    guard.accept(lane);
    return WriteSet.ofReceipts(
        receipts.moves(session.now()), new Head.Totals(0, 0, pending), pending);
  }
}
