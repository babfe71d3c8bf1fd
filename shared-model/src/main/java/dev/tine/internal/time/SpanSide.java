package dev.tine.internal.time;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.LimitExceeded;
import dev.tine.internal.flow.Run;
import dev.tine.internal.flow.States;
import dev.tine.internal.keys.KeyShape;
import dev.tine.internal.plan.Agenda;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The records of one side of a {@link SpanJoin}, by key and by <em>slice</em> of time. A slice is
 * as long as the span, so a record's matches lie in two. It is named by when it can be forgotten.
 */
final class SpanSide<K, T> {
  private static final long SHORTEST_SLICE_MILLIS = 1_000;

  private final Side<K, T> side;
  private final KeyShape<K> keys;
  private final StateSpec<?, List<Spell<T>>, ?> state;

  /** Its records once more, under the time at which it is known whether they have a match. */
  private final @Nullable StateSpec<?, List<Spell<T>>, ?> undecided;

  /** By how many milliseconds a record of the other side may be earlier, and later. */
  private final long back;

  private final long ahead;
  private final long slice;

  private record Arrived<T>(String key, Spell<T> record) {}

  SpanSide(Side<K, T> side, String holds, long back, long ahead, boolean givesUnmatched) {
    this.side = side;
    this.keys = side.grouping().shape();
    this.state = Kept.records(side.name(), keys.dated(), holds, side.codec());
    this.undecided =
        givesUnmatched
            ? Kept.records(Kept.dueOf(side.name()), keys.dated(), holds, side.codec())
            : null;
    this.back = back;
    this.ahead = ahead;
    this.slice = Math.max(SHORTEST_SLICE_MILLIS, back + ahead);
  }

  StateSpec<?, ?, ?> state() {
    return state;
  }

  /**
   * Stores the run's records, pairs them with the other side's, and returns them by their slices.
   *
   * @param ofThisRun the other side's records that are not stored yet
   */
  <U> Map<String, List<Spell<T>>> add(
      Run run,
      String step,
      SpanSide<K, U> other,
      Map<String, List<Spell<U>>> ofThisRun,
      BiConsumer<T, U> pairs) {
    States.Writable states = (States.Writable) run.states();
    long watermark = states.watermark(step);
    Run.Rows<Arrived<T>> rows = run.new Rows<>();
    Map<String, List<Spell<T>>> own = new LinkedHashMap<>();
    Map<String, List<Spell<T>>> due = new LinkedHashMap<>();
    Set<String> wanted = new LinkedHashSet<>();
    side.grouping()
        .each(
            run,
            (key, tuple) -> {
              Spell<T> record = Spell.at(side.time().apply(tuple), tuple);
              if (Late.isBehind(record.first(), watermark)) {
                Late.requireTaken(state, "its time, " + record.first(), watermark);
                return;
              }
              String encoded = keys.encode(key);
              states.addKey(encoded, own.size());
              states.touchKey();
              listOf(own, sliceOf(record.millis(), encoded)).add(record);
              if (undecided != null) {
                listOf(due, Agenda.key(record.millis() + ahead + 1, encoded)).add(record);
              }
              wanted.addAll(slicesAround(record, encoded));
              rows.add(new Arrived<>(encoded, record));
            });

    Map<String, List<Spell<U>>> others = new HashMap<>();
    Iterator<List<Value>> stored = other.load(states, wanted).iterator();
    for (String key : wanted) {
      List<Spell<U>> all = Spell.in(other.state, stored.next());
      all.addAll(ofThisRun.getOrDefault(key, List.of()));
      others.put(key, all);
    }
    rows.replay(
        (one, index) ->
            matches(one.record(), one.key(), others)
                .forEach(match -> pairs.accept(one.record().value(), match.value())));

    own.forEach((key, records) -> states.merge(state, key, state.encode(records)));
    if (undecided != null) {
      due.forEach((key, records) -> states.merge(undecided, key, undecided.encode(records)));
    }
    return own;
  }

  private List<List<Value>> load(States.Writable states, Set<String> slices) {
    try {
      return states.read(state, List.copyOf(slices));
    } catch (LimitExceeded e) {
      throw new LimitExceeded(
          "%s Too much waits in '%s' under the keys of this one. Join by a finer key, or keep smaller tuples."
              .formatted(e.getMessage(), state.name()));
    }
  }

  /** Gives each record that has found no match, if this side does that. */
  <U> Optional<Agenda> unmatched(int index, SpanSide<K, U> other) {
    return Optional.ofNullable(undecided)
        .map(agenda -> new Agenda(agenda, (items, desk) -> decide(index, other, items, desk)));
  }

  Agenda forgetting() {
    return new Agenda(
        state, (items, desk) -> items.forEach(item -> desk.put(state, item.key(), List.of())));
  }

  T recordIn(Agenda.Result result) {
    return Spell.in(state, result.values()).get(0).value();
  }

  private <U> void decide(
      int index, SpanSide<K, U> other, List<Agenda.Item> items, Agenda.Desk desk) {
    StateSpec<?, List<Spell<T>>, ?> agenda = requireNonNull(undecided);
    Map<Agenda.Item, List<Spell<T>>> records = new LinkedHashMap<>();
    items.forEach(item -> records.put(item, Spell.in(agenda, item.values())));
    Set<String> wanted = new LinkedHashSet<>();
    records.forEach((item, some) -> wanted.addAll(slicesAround(some.get(0), item.rest())));
    Map<String, NavigableSet<Instant>> others = new HashMap<>();
    desk.peek(other.state, wanted)
        .forEach(
            (key, values) ->
                others.put(
                    key,
                    Spell.in(other.state, values).stream()
                        .map(Spell::first)
                        .collect(Collectors.toCollection(TreeSet::new))));
    records.forEach(
        (item, some) -> {
          Deque<Spell<T>> left = new ArrayDeque<>(some);
          left.removeIf(record -> hasMatch(record, item.rest(), others));
          while (!left.isEmpty() && desk.room() > 0) {
            List<Value> alone = Spell.stored(state, List.of(left.removeFirst()));
            desk.give(new Agenda.Result(item.due(), index, item.rest(), alone), left.size());
          }
          desk.put(agenda, item.key(), Spell.stored(agenda, List.copyOf(left)));
        });
  }

  /** A hot key has thousands of records on each side, and nothing can cut this work short. */
  private boolean hasMatch(Spell<T> record, String key, Map<String, NavigableSet<Instant>> others) {
    for (String around : slicesAround(record, key)) {
      Instant next = requireNonNull(others.get(around)).ceiling(record.first().minusMillis(back));
      if (next != null && !next.isAfter(record.first().plusMillis(ahead))) {
        return true;
      }
    }
    return false;
  }

  private <U> List<Spell<U>> matches(
      Spell<T> record, String key, Map<String, List<Spell<U>>> others) {
    Instant from = record.first().minusMillis(back);
    Instant to = record.first().plusMillis(ahead);
    List<Spell<U>> matches = new ArrayList<>();
    for (String around : slicesAround(record, key)) {
      for (Spell<U> other : requireNonNull(others.get(around))) {
        if (!other.first().isBefore(from) && !other.first().isAfter(to)) {
          matches.add(other);
        }
      }
    }
    return matches;
  }

  private List<String> slicesAround(Spell<T> record, String key) {
    String first = sliceOf(record.millis() - back, key);
    String last = sliceOf(record.millis() + ahead, key);
    return first.equals(last) ? List.of(first) : List.of(first, last);
  }

  /** A match may be a whole span later, and may itself be decided on a span after its time. */
  private String sliceOf(long millis, String key) {
    return Agenda.key((Math.floorDiv(millis, slice) + 1) * slice + back + ahead, key);
  }

  private static <V> List<V> listOf(Map<String, List<V>> lists, String key) {
    return lists.computeIfAbsent(key, same -> new ArrayList<>(1));
  }
}
