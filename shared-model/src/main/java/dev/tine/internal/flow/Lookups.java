package dev.tine.internal.flow;

import dev.tine.Gauge;
import dev.tine.StateReader;
import dev.tine.Windowed;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.state.StateSpec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The steps that read a state. */
public final class Lookups {
  private Lookups() {}

  /** Reads the keys of a whole batch at once. */
  public static <T, K, V, R> Node.Operator<R> byKey(
      Node<T> input,
      StateSpec<K, ?, V> state,
      Function<? super T, ? extends K> key,
      BiFunction<? super T, ? super V, ? extends R> result,
      States.Reading reading) {
    return (run, out) -> {
      Run.Rows<T> rows = run.new Rows<>();
      List<String> keys = new ArrayList<>();
      run.each(
          input,
          tuple -> {
            keys.add(state.keys().encode(key.apply(tuple)));
            rows.add(tuple);
            run.states().allowLookups(keys.size());
          });
      run.states().load(state, keys, reading);
      rows.replay(
          (tuple, i) ->
              out.accept(result.apply(tuple, run.states().value(state, keys.get(i), reading))));
    };
  }

  public static <T, K, V, R> Node.Operator<R> byFunction(
      Node<T> input,
      StateSpec<K, ?, V> state,
      BiFunction<StateReader<K, V>, ? super T, ? extends Iterable<? extends R>> query) {
    return (run, out) -> {
      StateReader<K, V> reader = new Reader<>(run, state);
      run.each(input, tuple -> query.apply(reader, tuple).forEach(out));
    };
  }

  public static <T, K, R> Node.Operator<R> ofGauge(
      Node<T> input,
      StateSpec<Windowed<K>, ?, BigDecimal> readings,
      BiFunction<Gauge.Reader<K>, ? super T, ? extends Iterable<? extends R>> query) {
    return (run, out) -> {
      Reader<Windowed<K>, BigDecimal> state = new Reader<>(run, readings);
      Gauge.Reader<K> reader =
          new GaugeReader<>(
              readings.keys(),
              (keys, visitor) -> state.visit(new States.Range(keys, false), visitor));
      run.each(input, tuple -> query.apply(reader, tuple).forEach(out));
    };
  }
}
