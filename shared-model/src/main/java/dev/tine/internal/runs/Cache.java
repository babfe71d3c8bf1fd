package dev.tine.internal.runs;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps what was read of immutable files, and drops the least recently used past a weight. */
public final class Cache {
  private record Held(Object value, long weight) {}

  private final Map<String, Held> held = new LinkedHashMap<>(64, 0.75f, true);
  private final long most;
  private long weight;

  public Cache(long bytes) {
    most = bytes;
  }

  synchronized <T> @Nullable T get(String name, Class<T> type) {
    Held found = held.get(name);
    return found == null ? null : type.cast(found.value());
  }

  synchronized void remove(String name) {
    Held removed = held.remove(name);
    weight -= removed == null ? 0 : removed.weight();
  }

  synchronized void put(String name, Object value, long bytes) {
    Held replaced = held.put(name, new Held(value, bytes));
    weight += bytes - (replaced == null ? 0 : replaced.weight());
    for (Iterator<Held> oldest = held.values().iterator(); weight > most; oldest.remove()) {
      weight -= oldest.next().weight();
    }
  }
}
