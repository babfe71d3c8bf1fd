package dev.tine.internal.time;

import static java.util.Objects.requireNonNull;

import dev.tine.CombinerAggregator;
import dev.tine.Keyed;
import dev.tine.Windowed;
import dev.tine.internal.flow.Grouping;
import dev.tine.internal.flow.Node;
import dev.tine.internal.flow.Run;
import dev.tine.internal.flow.States;
import dev.tine.internal.keys.KeyShape;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.plan.Agenda;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.StateSpec;
import java.util.List;

/** Keeps each window's aggregate under the time of its end, so that the state is its own agenda. */
public record FinalWindows<K, T>(Grouping<Windowed<K>, T> grouping)
    implements Finals<Windowed<K>, T> {
  private static final class Open<A> {
    final long due;
    A aggregate;

    Open(long due, A aggregate) {
      this.due = due;
      this.aggregate = aggregate;
    }
  }

  @Override
  public <A, R> Declared<Keyed<Windowed<K>, R>> declare(
      Plan plan, String name, CombinerAggregator<? super T, A, R> combiner) {
    KeyShape<Windowed<K>> keys = grouping.shape();
    WindowScheme windows = keys.windows();
    if (windows != null && (windows.lateness() != null || windows.retention() != null)) {
      throw new IllegalArgumentException(
          "The watermark ends the windows of '%s', so they can have no allowed lateness and no retention."
              .formatted(name));
    }
    StateSpec<?, A, R> state =
        Kept.state(
            name,
            keys.dated(),
            "%s in windows of %s"
                .formatted(
                    combiner.name(), windows == null ? "each key" : windows.cuts().describe()),
            combiner.codec(),
            combiner::combine,
            combiner::finish);
    Agenda agenda =
        new Agenda(
            state,
            (items, desk) -> {
              for (Agenda.Item item : items) {
                desk.give(new Agenda.Result(item.due(), 0, item.rest(), item.values()), 0);
                desk.put(state, item.key(), List.of());
              }
            });
    Node<Keyed<Windowed<K>, R>> step =
        Finals.step(
            plan,
            List.of(state),
            agenda,
            grouping.input(),
            combiner,
            (run, told) -> keep(run, keys, state, told),
            result ->
                new Keyed<>(
                    keys.decode(result.key()), combiner.finish(state.total(result.values()))));
    return new Declared<>(step, () -> Late.declare(plan, state, grouping.input(), alone(combiner)));
  }

  private <A, R> Late.Picker<Keyed<Windowed<K>, R>> alone(
      CombinerAggregator<? super T, A, R> combiner) {
    return (run, watermark, out) ->
        grouping.each(
            run,
            (key, tuple) -> {
              if (Kept.ceiling(key.window().end()) <= watermark) {
                out.accept(new Keyed<>(key, Late.resultOf(run, combiner, tuple)));
              }
            });
  }

  private <A> void keep(
      Run run,
      KeyShape<Windowed<K>> keys,
      StateSpec<?, A, ?> state,
      CombinerAggregator<? super T, A, ?> combiner) {
    States.Writable states = (States.Writable) run.states();
    long watermark = states.watermark(state.name());
    Gathered<Windowed<K>, Open<A>> windows = new Gathered<>(keys, states);
    grouping.each(
        run,
        (key, tuple) -> {
          Gathered.Slot<Open<A>> slot = windows.of(key);
          Open<A> open = slot.value;
          if (open != null) {
            open.aggregate = combiner.addTuple(open.aggregate, tuple);
            return;
          }
          long due = Kept.ceiling(key.window().end());
          if (due <= watermark) {
            Late.requireTaken(state, "the end of window " + key.window().name(), watermark);
            return;
          }
          slot.value =
              new Open<>(due, requireNonNull(combiner.init(tuple), "An aggregator gave null."));
        });
    windows.forEach(
        (key, open) ->
            states.merge(state, Agenda.key(open.due, key), state.encode(open.aggregate)));
  }
}
