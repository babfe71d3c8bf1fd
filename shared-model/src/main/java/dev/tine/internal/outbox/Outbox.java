package dev.tine.internal.outbox;

import dev.tine.RetryableException;
import dev.tine.internal.TineException;
import dev.tine.internal.commit.Change;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.desk.Paused;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.read.OutboxEntries;
import dev.tine.internal.read.OutboxEntry;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Does the chores that txids have left. A batch does its own right after its commit. A sweep, which
 * a timer starts, does those of batches that died or ran out of time before they could.
 */
public record Outbox(Desk desk, Optional<OutboxQueue> queue) {
  private static final int PAGE_CHORES = 100;

  /** A condition that no deploy has tested for this long has left the topology. */
  private static final long ORPHAN_MILLIS = Duration.ofDays(1).toMillis();

  /** Does the chores of a txid that has committed. What it cannot do is left to the next sweep. */
  public void followUp(int lane, long txid) {
    try {
      if (work(desk.session().heads(), lane, Chore.prefix(Chore.Test.LETTER, txid)) > 0) {
        deliver();
      }
    } catch (Paused | StoreException | TineException | RetryableException e) {
      // The batch has committed, and must be acknowledged. The sweep reports a lasting cause.
    }
  }

  /** Does every chore that is left. If one fails, it does the others and then throws. */
  public void sweep() {
    Heads heads = desk.ledger().read();
    List<TineException> failures = new ArrayList<>();
    for (int lane = 0; lane < heads.count(); lane++) {
      try {
        work(heads, lane, Chore.Test.LETTER);
      } catch (TineException e) {
        failures.add(e);
      }
    }
    deliver();
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  /**
   * Makes the entries that these keys are due, and returns how many that are. If a condition fails
   * on a key, it makes the others and then throws.
   */
  public long emit(List<Trigger<?, ?>> triggers, List<String> keys) {
    AtomicReference<@Nullable TineException> first = new AtomicReference<>();
    long made = 0;
    for (Trigger<?, ?> trigger : triggers) {
      made +=
          new Emitter<>(desk, trigger, failure -> first.compareAndSet(null, failure)).emit(keys);
    }
    TineException failure = first.get();
    if (failure != null) {
      throw failure;
    }
    return made;
  }

  /** Sends the entries that have not been sent, if there is a queue. */
  public void deliver() {
    if (queue.isPresent()) {
      work(desk.ledger().read(desk.session().heads()), OutboxEntry.LANE, Chore.Send.LETTER);
    }
  }

  /** Does a lane's committed chores whose sort keys have a prefix, and counts the entries made. */
  private long work(Heads heads, int lane, String prefix) {
    List<TineException> failures = new ArrayList<>();
    long made = 0;
    ItemKey after = null;
    do {
      OrderedStore.Page page =
          desk.ledger()
              .store()
              .query(
                  Table.STATE,
                  desk.addresses().chores(lane),
                  prefix,
                  prefix + Addresses.LAST,
                  after,
                  PAGE_CHORES);
      for (Item item : page.items()) {
        if (desk.session().millisLeft() <= 0) {
          throw new Paused("Ran out of time at the outbox.");
        }
        try {
          made += work(heads, (Cell) item);
        } catch (TineException e) {
          failures.add(e);
        }
      }
      after = page.next();
    } while (after != null);
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return made;
  }

  private long work(Heads heads, Cell cell) {
    // [chore-after-commit] Totals that are read now would lack what an open txid adds.
    if (cell.txid() > heads.committed(CellAddress.laneOf(cell.key()))) {
      return 0;
    }
    Value value = cell.value();
    Chore chore = value == null ? null : Chore.decode(cell.key(), value);
    long made = 0;
    if (chore instanceof Chore.Send send) {
      send(heads, send.ids());
    } else if (chore instanceof Chore.Test test) {
      List<Trigger<?, ?>> known = desk.plan().conditionsOn(test.state());
      made = emit(known, test.keys());
      if (!known.stream().map(Trigger::name).toList().containsAll(test.triggers())
          && desk.session().now() < test.made() + ORPHAN_MILLIS) {
        return made;
      }
    }
    desk.ledger().store().delete(List.of(cell.key()));
    return made;
  }

  /** [send-before-mark] */
  private void send(Heads heads, List<String> ids) {
    List<OutboxEntry> entries =
        new OutboxEntries(desk.ledger(), heads)
            .get(ids).stream().filter(entry -> !entry.delivered()).toList();
    if (!entries.isEmpty()) {
      queue.orElseThrow().send(entries);
      desk.commitAll(entries, entry -> OutboxEntry.LANE, this::markDelivered);
    }
  }

  /** An entry that has been erased, and perhaps made anew, since it was sent is left as it is. */
  private Desk.Draft markDelivered(LaneView lane, List<OutboxEntry> sent) {
    List<ItemKey> keys =
        sent.stream().map(entry -> OutboxEntry.cell(desk.addresses(), entry.id())).toList();
    Iterator<OutboxEntry> entries = sent.iterator();
    List<Change> changes = new ArrayList<>();
    for (Cell cell : Desk.load(lane, keys)) {
      OutboxEntry entry = entries.next();
      if (entry.encode().equals(cell.value())) {
        changes.add(new Change(cell, Guarantee.OPAQUE, entry.asDelivered().encode(), Item.NEVER));
      }
    }
    return Desk.Draft.of(changes);
  }
}
