package dev.tine.internal.layout;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The value of a packed state's cell: many keys' values. A key that does not fit <em>spills</em>
 * into a cell of its own. After any txid, a key is in one of the two places at most.
 */
final class Bucket {
  /** Every write pays for the whole bucket, so a full one must not cost much more than a cell. */
  private static final int CAPACITY = 4096;

  private final Map<String, Value> values = new LinkedHashMap<>();
  private boolean spilled;
  private int size;

  Bucket(@Nullable Value stored) {
    if (stored != null) {
      ByteReader in = new ByteReader(stored.bytes().array());
      spilled = in.number() != 0;
      while (in.hasMore()) {
        String key = in.text();
        Value value = requireNonNull(in.value());
        values.put(key, value);
        size += size(key, value);
      }
    }
  }

  Map<String, Value> values() {
    return values;
  }

  /** Whether a key may have a cell of its own. */
  boolean mayHaveSpilled(String key) {
    return spilled && !values.containsKey(key);
  }

  /** Whether any key has ever had no room in it. */
  boolean hasSpilled() {
    return spilled;
  }

  /** Sets or removes a key's value. If that does not fit, the key spills and this returns false. */
  boolean set(String key, @Nullable Value value) {
    size += size(key, value) - size(key, values.get(key));
    if (value != null && size <= CAPACITY) {
      values.put(key, value);
      return true;
    }
    values.remove(key);
    size -= size(key, value);
    spilled |= value != null;
    return value == null;
  }

  /** Removes some keys, and returns whether it had any of them. */
  boolean remove(Predicate<String> keys) {
    List<String> found = values.keySet().stream().filter(keys).toList();
    found.forEach(key -> set(key, null));
    return !found.isEmpty();
  }

  Value encode() {
    ByteWriter out = new ByteWriter().number(spilled ? 1 : 0);
    values.forEach((key, value) -> out.text(key).value(value));
    return Value.binary(out.toByteArray());
  }

  private static int size(String key, @Nullable Value value) {
    return value == null ? 0 : key.length() + value.bytes().size() + 3;
  }
}
