package dev.tine.internal.outbox;

import dev.tine.Keyed;
import dev.tine.internal.TineException;
import dev.tine.internal.commit.Change;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.read.OutboxEntries;
import dev.tine.internal.read.OutboxEntry;
import dev.tine.internal.read.Snapshot;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the entries of one trigger.
 *
 * @param failed is told of each key on which the condition throws. The other keys go on.
 */
record Emitter<K, R>(Desk desk, Trigger<K, R> trigger, Consumer<TineException> failed) {
  private static final int KEYS_AT_ONCE = 200;

  /**
   * Makes an entry for each of these keys that is due one and has none, and returns how many it has
   * made. Most keys are due none, so it finds that out before it takes a lane.
   */
  long emit(List<String> keys) {
    long made = 0;
    int step = trigger.state().hasSmallValues() ? KEYS_AT_ONCE : KEYS_AT_ONCE / 10;
    for (int from = 0; from < keys.size(); from += step) {
      List<String> some = keys.subList(from, Math.min(keys.size(), from + step));
      Map<String, String> wanted = new LinkedHashMap<>();
      desk.queries()
          .read(snapshot -> due(snapshot, some))
          .forEach(entry -> wanted.put(entry.id(), entry.key()));
      new OutboxEntries(desk.ledger(), desk.session().heads())
          .get(List.copyOf(wanted.keySet()))
          .forEach(entry -> wanted.remove(entry.id()));
      made += desk.commitAll(List.copyOf(wanted.values()), key -> OutboxEntry.LANE, this::prepare);
    }
    return made;
  }

  /** The totals are read again under the txid's own orders, as an erase may have come between. */
  private Desk.Draft prepare(LaneView lane, List<String> keys) {
    Optional<String> erased = lane.orders().erasing();
    Snapshot snapshot = desk.snapshot();
    List<OutboxEntry> entries =
        snapshot.consistently(() -> due(snapshot, keys)).stream()
            .filter(
                entry ->
                    erased.isEmpty()
                        || !trigger.state().rules().belongsTo(entry.key(), erased.get()))
            .toList();
    Iterator<Cell> cells =
        Desk.load(
                lane,
                entries.stream()
                    .map(entry -> OutboxEntry.cell(desk.addresses(), entry.id()))
                    .toList())
            .iterator();
    List<Change> changes = new ArrayList<>();
    List<String> ids = new ArrayList<>();
    for (OutboxEntry entry : entries) {
      Cell cell = cells.next();
      // [one-entry-per-key]
      if (cell.value() == null) {
        changes.add(new Change(cell, Guarantee.OPAQUE, entry.encode(), Item.NEVER));
        ids.add(entry.id());
      }
    }
    if (!ids.isEmpty()) {
      changes.add(new Chore.Send(ids).cell(desk.addresses(), lane.owner()));
    }
    return new Desk.Draft(changes, List.of(), ids.size());
  }

  /** The entries that these keys are due, by their committed totals. */
  private List<OutboxEntry> due(Snapshot snapshot, List<String> keys) {
    long now = desk.session().now();
    Trigger.Totals totals =
        new Trigger.Totals() {
          @Override
          public <V> List<@Nullable V> of(StateSpec<?, ?, V> state, List<String> some) {
            List<@Nullable V> values = new ArrayList<>();
            snapshot
                .shares(state, some, 0, now)
                .forEach(shares -> values.add(state.result(shares)));
            return values;
          }
        };
    List<String> present = new ArrayList<>();
    List<Keyed<K, R>> found = new ArrayList<>();
    Iterator<String> key = keys.iterator();
    for (R value : totals.of(trigger.state(), keys)) {
      String encoded = key.next();
      if (value != null) {
        present.add(encoded);
        found.add(new Keyed<>(trigger.state().storedKey(encoded), value));
      }
    }
    List<Boolean> met = test(found, totals);
    return IntStream.range(0, found.size())
        .filter(met::get)
        .mapToObj(
            i -> OutboxEntry.of(desk.addresses(), trigger, present.get(i), found.get(i).value()))
        .toList();
  }

  private List<Boolean> test(List<Keyed<K, R>> found, Trigger.Totals totals) {
    try {
      return trigger.condition().isEmpty()
          ? Collections.nCopies(found.size(), true)
          : trigger.condition().get().test(found, totals);
    } catch (RuntimeException e) {
      Throwable cause = Faults.blameable(e);
      if (found.size() > 1) {
        return found.stream().map(one -> test(List.of(one), totals).get(0)).toList();
      }
      failed.accept(
          new TineException(
              TineException.Kind.FAILED,
              "The condition of '%s' failed: %s".formatted(trigger.name(), Faults.describe(cause)),
              e));
      return Collections.nCopies(found.size(), false);
    }
  }
}
