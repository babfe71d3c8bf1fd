package dev.tine.internal.time;

import static java.util.Objects.requireNonNull;

import dev.tine.Keyed;
import dev.tine.internal.Refusal;
import dev.tine.internal.flow.Node;
import dev.tine.internal.flow.Run;
import dev.tine.internal.flow.States;
import dev.tine.internal.plan.Agenda;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.plan.Waiting;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * {@code joinTable}. A record whose key the table lacks waits, with a timer at the end of its wait.
 * A batch that gives such a key a value sets a timer that is due at once. The record then comes
 * back by the inner stream, so that a failure is its own and not that of the table's record.
 */
public final class TableJoin<K, T, V, R> {
  private final Side<K, T> side;
  private final StateSpec<K, ?, V> table;
  private final Duration wait;
  private final BiFunction<? super T, ? super V, ? extends R> pair;
  private final StateSpec<K, List<Spell<T>>, ?> waiting;
  private final StateSpec<?, ?, ?> timers;

  private record Probe<T, V>(Gathered.Slot<V> slot, T tuple, boolean hasWaited) {}

  public TableJoin(
      Side<K, T> side,
      StateSpec<K, ?, V> table,
      Duration wait,
      BiFunction<? super T, ? super V, ? extends R> pair) {
    this.side = side;
    this.table = table;
    this.wait = wait;
    this.pair = pair;
    this.waiting =
        Kept.records(side.name(), side.grouping().shape(), "a table, for " + wait, side.codec());
    this.timers = Kept.timersOf(waiting);
  }

  /** Takes the step that writes the table. */
  public Node<R> declare(Plan plan, Node<Keyed<K, V>> written) {
    long reach = Waiting.millisOf("The wait for a table", wait);
    Node<Keyed<K, V>> changes = plan.addTable(table, written);
    return plan.timing()
        .add(
            "joinTable",
            new Waiting(
                List.of(waiting, timers),
                List.of(new Agenda(timers, this::take)),
                reach,
                Optional.of(changes)),
            List.of(side.grouping().input()),
            result ->
                new Keyed<>(
                    waiting.storedKey(result.key()),
                    Spell.in(waiting, result.values()).get(0).value()),
            results -> (run, out) -> run(run, changes, results, out));
  }

  private void run(Run run, Node<Keyed<K, V>> changes, Node<Keyed<K, T>> results, Consumer<R> out) {
    States.Writable states = (States.Writable) run.states();
    long watermark = states.watermark(waiting.name());
    Gathered<K, V> values = new Gathered<>(table.keys(), states);
    run.each(changes, change -> values.of(change.key()).value = change.value());
    states
        .waitingIn(waiting, values.keys(true))
        .forEach(key -> Kept.setTimer(states, timers, watermark + 1, key));

    Run.Rows<Probe<T, V>> rows = run.new Rows<>();
    side.grouping().each(run, (key, tuple) -> rows.add(new Probe<>(values.of(key), tuple, false)));
    run.each(results, one -> rows.add(new Probe<>(values.of(one.key()), one.value(), true)));
    states.load(table, values.keys(false), States.Reading.LOOKUP);
    Map<String, List<Spell<T>>> parked = new LinkedHashMap<>();
    rows.replay(
        (probe, index) -> {
          states.allowLookups(index);
          Gathered.Slot<V> slot = probe.slot();
          if (slot.value == null) {
            slot.value = states.value(table, slot.key, States.Reading.LOOKUP);
          }
          if (slot.value != null) {
            out.accept(pair.apply(probe.tuple(), slot.value));
            return;
          }
          Spell<T> record = Spell.at(side.time().apply(probe.tuple()), probe.tuple());
          if (probe.hasWaited() || dueOf(record) <= watermark) {
            throw new Refusal(
                "State '%s' has no value for its key, and its wait of %s is over. Replay it once there is one."
                    .formatted(table.name(), wait));
          }
          parked.computeIfAbsent(slot.key, same -> new ArrayList<>(1)).add(record);
        });

    // A batch that gives one of these keys a value meanwhile cannot have seen the records.
    var unused = states.read(table, List.copyOf(parked.keySet()));
    parked.forEach(
        (key, records) -> {
          states.merge(waiting, key, waiting.encode(records));
          duesOf(records).forEach(due -> Kept.setTimer(states, timers, due, key));
        });
  }

  private void take(List<Agenda.Item> items, Agenda.Desk desk) {
    Map<String, List<Agenda.Item>> byKey = new LinkedHashMap<>();
    items.forEach(item -> byKey.computeIfAbsent(item.rest(), key -> new ArrayList<>(1)).add(item));
    Map<String, List<Value>> stored = desk.read(waiting, byKey.keySet());
    Map<String, List<Value>> values = desk.peek(table, byKey.keySet());
    byKey.forEach(
        (key, own) -> {
          long until =
              requireNonNull(values.get(key)).isEmpty()
                  ? own.get(own.size() - 1).due()
                  : Long.MAX_VALUE;
          List<Spell<T>> records = Spell.in(waiting, stored.get(key));
          List<Spell<T>> left = new ArrayList<>();
          int after = records.size();
          for (Spell<T> record : records) {
            after--;
            if (dueOf(record) <= until && desk.room() > 0) {
              List<Value> alone = Spell.stored(waiting, List.of(record));
              desk.give(new Agenda.Result(record.millis(), 0, key, alone), after);
            } else {
              left.add(record);
            }
          }
          if (left.size() < records.size()) {
            desk.put(waiting, key, Spell.stored(waiting, left));
          }
          // A timer that outlived its record would hold up the steps that follow.
          Set<Long> done = duesOf(records);
          own.forEach(item -> done.add(item.due()));
          done.removeAll(duesOf(left));
          if (left.stream().anyMatch(record -> dueOf(record) <= until)) {
            done.remove(own.get(0).due());
          }
          done.forEach(due -> desk.put(timers, Agenda.key(due, key), List.of()));
        });
  }

  private Set<Long> duesOf(List<Spell<T>> records) {
    return records.stream().map(this::dueOf).collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private long dueOf(Spell<T> record) {
    return record.millis() + wait.toMillis() + 1;
  }
}
