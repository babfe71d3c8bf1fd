package dev.tine.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.tine.Keyed;
import dev.tine.MapState;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code partitionPersist}: the state as one call of a user's updater sees and changes it. */
public final class Updates<K, V> implements MapState<K, V> {
  private final Run run;
  private final States.Writable states;
  private final StateSpec<K, V, V> state;
  private final Map<String, Optional<Value>> read = new HashMap<>();
  private final Map<String, Optional<Value>> written = new LinkedHashMap<>();

  private Updates(Run run, StateSpec<K, V, V> state) {
    this.run = run;
    this.states = (States.Writable) run.states();
    this.state = state;
  }

  public static <K, V, T> Node.Operator<Keyed<K, V>> of(
      Node<T> input, StateSpec<K, V, V> state, BiConsumer<MapState<K, V>, List<T>> updater) {
    return (run, out) -> {
      List<T> tuples = new ArrayList<>();
      run.each(
          input,
          tuple -> {
            tuples.add(tuple);
            run.states().allowLookups(tuples.size());
          });
      if (!tuples.isEmpty() && !run.isSpoiled()) {
        Updates<K, V> updates = new Updates<>(run, state);
        updater.accept(updates, tuples);
        updates.finish(out);
      }
    };
  }

  @Override
  public @Nullable V get(K key) {
    return getAll(List.of(key)).get(key);
  }

  @Override
  public Map<K, V> getAll(Collection<? extends K> keys) {
    Map<K, String> encoded = new LinkedHashMap<>();
    keys.forEach(key -> encoded.put(key, state.keys().encode(key)));
    return run.guarded(
        () -> {
          load(encoded.values());
          Map<K, V> values = new LinkedHashMap<>();
          encoded.forEach(
              (key, text) ->
                  requireNonNull(written.getOrDefault(text, read.get(text)))
                      .ifPresent(value -> values.put(key, state.decode(value))));
          return values;
        });
  }

  @Override
  public void put(K key, V value) {
    written.put(state.keys().encode(key), Optional.of(state.encode(value)));
  }

  @Override
  public void remove(K key) {
    written.put(state.keys().encode(key), Optional.empty());
  }

  private void load(Collection<String> keys) {
    states.tick();
    List<String> missing =
        keys.stream().filter(key -> !read.containsKey(key) && !written.containsKey(key)).toList();
    Iterator<List<Value>> values = states.read(state, missing).iterator();
    missing.forEach(key -> read.put(key, values.next().stream().findFirst()));
  }

  private void finish(Consumer<Keyed<K, V>> out) {
    int keys = 0;
    for (Map.Entry<String, Optional<Value>> change : written.entrySet()) {
      states.addKey(change.getKey(), keys++);
      states.touchKey();
      states.put(state, change.getKey(), change.getValue().orElse(null));
    }
    if (states.emitsNewValues(state)) {
      written.forEach(
          (key, value) ->
              value.ifPresent(
                  put -> out.accept(new Keyed<>(state.keys().decode(key), state.decode(put)))));
    }
  }
}
