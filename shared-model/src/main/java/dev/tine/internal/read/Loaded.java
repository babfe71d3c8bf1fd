package dev.tine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.Limits;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The keys that one batch or query has read. Each is fetched once and decoded once. */
public final class Loaded implements Trigger.Totals {
  private final BiFunction<StateSpec<?, ?, ?>, List<String>, List<List<Value>>> fetch;
  private final Map<String, Map<String, Slot>> byState = new HashMap<>();
  private long bytes;

  private static final class Slot {
    final List<Value> stored;
    @Nullable Object decoded;

    Slot(List<Value> stored) {
      this.stored = stored;
    }
  }

  public Loaded(BiFunction<StateSpec<?, ?, ?>, List<String>, List<List<Value>>> fetch) {
    this.fetch = fetch;
  }

  /** Fetches those of some encoded keys that it lacks. */
  public void load(StateSpec<?, ?, ?> state, List<String> keys) {
    Map<String, Slot> slots = slotsOf(state);
    Set<String> missing = new LinkedHashSet<>(2 * keys.size());
    for (String key : keys) {
      if (!slots.containsKey(key)) {
        missing.add(key);
      }
    }
    if (!missing.isEmpty()) {
      Iterator<List<Value>> fetched = fetch.apply(state, new ArrayList<>(missing)).iterator();
      for (String key : missing) {
        Slot slot = new Slot(fetched.next());
        for (Value value : slot.stored) {
          bytes = Limits.requireLoadable(bytes + value.bytes().size());
        }
        slots.put(key, slot);
      }
    }
  }

  /** The stored values of a key that has been loaded. */
  public List<Value> stored(StateSpec<?, ?, ?> state, String key) {
    return requireNonNull(slotsOf(state).get(key)).stored;
  }

  /** The result of a key that has been loaded. */
  @SuppressWarnings("unchecked") // A topology has one state of a name, and so one type.
  public <V> @Nullable V value(StateSpec<?, ?, V> state, String key) {
    Slot slot = requireNonNull(slotsOf(state).get(key));
    if (slot.decoded == null) {
      slot.decoded = state.result(key, slot.stored);
    }
    return (V) slot.decoded;
  }

  @Override
  public <V> @Nullable V of(StateSpec<?, ?, V> state, String key) {
    if (!slotsOf(state).containsKey(key)) {
      load(state, List.of(key));
    }
    return value(state, key);
  }

  private Map<String, Slot> slotsOf(StateSpec<?, ?, ?> state) {
    return byState.computeIfAbsent(state.name(), name -> new HashMap<>());
  }
}
