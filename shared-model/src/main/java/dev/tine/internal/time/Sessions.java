package dev.tine.internal.time;

import static java.util.Objects.requireNonNull;

import dev.tine.CombinerAggregator;
import dev.tine.Keyed;
import dev.tine.Window;
import dev.tine.Windowed;
import dev.tine.internal.codec.IsoTime;
import dev.tine.internal.flow.Grouping;
import dev.tine.internal.flow.Node;
import dev.tine.internal.flow.Run;
import dev.tine.internal.flow.States;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.plan.Agenda;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.StateSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Keeps each key's open sessions. A list of them is a partial aggregate, so a batch reads nothing,
 * and sets a timer at the end of each that it has. The timer of a session that has grown since
 * finds nothing to do.
 */
public record Sessions<K, T>(
    Grouping<K, T> grouping, Function<? super T, Instant> time, Duration gap)
    implements Finals<Windowed<K>, T> {
  @Override
  public <A, R> Declared<Keyed<Windowed<K>, R>> declare(
      Plan plan, String name, CombinerAggregator<? super T, A, R> combiner) {
    StateSpec<K, List<Spell<A>>, ?> state =
        Kept.state(
            name,
            grouping.shape(),
            "%s in sessions with a gap of %s".formatted(combiner.name(), gap),
            new Spell.Lists<>(combiner.codec()),
            (left, right) -> {
              left.addAll(right);
              return joined(left, combiner);
            },
            open ->
                joined(open, combiner).stream()
                    .map(one -> new Keyed<>(windowOf(one), combiner.finish(one.value())))
                    .toList());
    StateSpec<?, ?, ?> timers = Kept.timersOf(state);
    Agenda agenda = new Agenda(timers, (items, desk) -> take(state, timers, items, desk));
    Node<Keyed<Windowed<K>, R>> step =
        Finals.step(
            plan,
            List.of(state, timers),
            agenda,
            grouping.input(),
            combiner,
            (run, told) -> keep(run, state, timers, told),
            result -> {
              Spell<A> session = joined(Spell.in(state, result.values()), combiner).get(0);
              return new Keyed<>(
                  new Windowed<>(state.storedKey(result.key()), windowOf(session)),
                  combiner.finish(session.value()));
            });
    return new Declared<>(step, () -> Late.declare(plan, state, grouping.input(), alone(combiner)));
  }

  private <A, R> Late.Picker<Keyed<Windowed<K>, R>> alone(
      CombinerAggregator<? super T, A, R> combiner) {
    return (run, watermark, out) ->
        grouping.each(
            run,
            (key, tuple) -> {
              Spell<T> own = Spell.at(time.apply(tuple), tuple);
              if (Late.isBehind(own.first(), watermark)) {
                out.accept(
                    new Keyed<>(
                        new Windowed<>(key, windowOf(own)), Late.resultOf(run, combiner, tuple)));
              }
            });
  }

  private <A> void keep(
      Run run,
      StateSpec<K, List<Spell<A>>, ?> state,
      StateSpec<?, ?, ?> timers,
      CombinerAggregator<? super T, A, ?> combiner) {
    States.Writable states = (States.Writable) run.states();
    long watermark = states.watermark(state.name());
    Gathered<K, List<Spell<A>>> keys = new Gathered<>(state.keys(), states);
    grouping.each(
        run,
        (key, tuple) -> {
          Instant at = WindowScheme.requireTime(time.apply(tuple));
          if (Late.isBehind(at, watermark)) {
            Late.requireTaken(state, "its time, " + at, watermark);
            return;
          }
          Gathered.Slot<List<Spell<A>>> slot = keys.of(key);
          if (slot.value == null) {
            slot.value = new ArrayList<>(1);
          }
          add(slot.value, at, tuple, combiner);
        });
    keys.forEach(
        (key, spells) -> {
          List<Spell<A>> sessions = joined(spells, combiner);
          states.merge(state, key, state.encode(sessions));
          sessions.forEach(session -> Kept.setTimer(states, timers, dueOf(session.last()), key));
        });
  }

  /** Most records follow the one before, and go on with its session. */
  private <A> void add(
      List<Spell<A>> spells, Instant at, T tuple, CombinerAggregator<? super T, A, ?> combiner) {
    Spell<A> last = spells.isEmpty() ? null : spells.get(spells.size() - 1);
    if (last != null && !at.isBefore(last.first()) && at.isBefore(last.last().plus(gap))) {
      A more = combiner.addTuple(last.value(), tuple);
      spells.set(spells.size() - 1, new Spell<>(last.first(), later(last.last(), at), more));
    } else {
      spells.add(Spell.at(at, requireNonNull(combiner.init(tuple), "An aggregator gave null.")));
    }
  }

  /** It calls no aggregator, so that one which fails makes a dead letter of that session alone. */
  private <A> void take(
      StateSpec<K, List<Spell<A>>, ?> state,
      StateSpec<?, ?, ?> timers,
      List<Agenda.Item> items,
      Agenda.Desk desk) {
    Map<String, Deque<List<Spell<A>>>> open = new HashMap<>();
    desk.peek(state, items.stream().map(Agenda.Item::rest).toList())
        .forEach((key, values) -> open.put(key, new ArrayDeque<>(parts(Spell.in(state, values)))));
    Map<String, Deque<List<Spell<A>>>> changed = new LinkedHashMap<>();
    for (Agenda.Item item : items) {
      String key = item.rest();
      long due = item.due();
      Deque<List<Spell<A>>> sessions = requireNonNull(open.get(key));
      if (!sessions.isEmpty() && dueOf(lastOf(sessions.getFirst())) <= due) {
        desk.give(new Agenda.Result(due, 0, key, Spell.stored(state, sessions.removeFirst())), 0);
        changed.put(key, sessions);
      }
      desk.put(timers, item.key(), List.of());
    }
    var unused = desk.read(state, changed.keySet());
    changed.forEach(
        (key, rest) ->
            desk.put(
                state, key, Spell.stored(state, rest.stream().flatMap(List::stream).toList())));
  }

  /** The sessions that some spells make, each as its parts, earliest first. */
  private <A> List<List<Spell<A>>> parts(List<Spell<A>> spells) {
    spells.sort(Comparator.comparing(Spell::first));
    List<List<Spell<A>>> sessions = new ArrayList<>();
    Instant end = Instant.MIN;
    for (Spell<A> spell : spells) {
      if (!spell.first().isBefore(end)) {
        sessions.add(new ArrayList<>(1));
      }
      sessions.get(sessions.size() - 1).add(spell);
      end = later(end, spell.last().plus(gap));
    }
    return sessions;
  }

  private <A> List<Spell<A>> joined(List<Spell<A>> spells, CombinerAggregator<?, A, ?> combiner) {
    if (spells.size() < 2) {
      return spells;
    }
    List<Spell<A>> sessions = new ArrayList<>();
    for (List<Spell<A>> parts : parts(spells)) {
      A total = parts.get(0).value();
      for (Spell<A> part : parts.subList(1, parts.size())) {
        total = combiner.combine(total, part.value());
      }
      sessions.add(new Spell<>(parts.get(0).first(), lastOf(parts), total));
    }
    return sessions;
  }

  private Window windowOf(Spell<?> session) {
    return new Window(IsoTime.format(session.first()), session.first(), session.last().plus(gap));
  }

  private long dueOf(Instant last) {
    return Kept.ceiling(last) + gap.toMillis();
  }

  private static <A> Instant lastOf(List<Spell<A>> parts) {
    Instant last = Instant.MIN;
    for (Spell<A> part : parts) {
      last = later(last, part.last());
    }
    return last;
  }

  private static Instant later(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
