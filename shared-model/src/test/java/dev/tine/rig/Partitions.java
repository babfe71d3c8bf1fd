package dev.tine.rig;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** One kind of DynamoDB's capacity, of which each partition has so many units a second. */
public final class Partitions {
  /** By partition, the units used so far. */
  public final Map<String, Long> used = new TreeMap<>();

  private final Map<String, Double> busyUntil = new HashMap<>();
  private final int unitBytes;
  private final int perSecond;

  Partitions(int unitBytes, int perSecond) {
    this.unitBytes = unitBytes;
    this.perSecond = perSecond;
  }

  /** About what DynamoDB counts for some items, of which any may be null. */
  public static long bytes(Collection<Item> items) {
    return items.stream()
        .filter(Objects::nonNull)
        .flatMap(item -> ItemFormat.encode(item).entrySet().stream())
        .mapToLong(
            one ->
                one.getKey().length()
                    + (one.getValue() instanceof Bytes bytes
                        ? bytes.size()
                        : one.getValue().toString().length()))
        .sum();
  }

  /**
   * Bills a request, and returns how long it must wait. A tenth of a second's units is saved up.
   */
  long take(String partition, long bytes, long now) {
    long units = Math.max(1, (bytes + unitBytes - 1) / unitBytes);
    used.merge(partition, units, Long::sum);
    double from = Math.max(now - 100.0, busyUntil.getOrDefault(partition, 0.0));
    busyUntil.put(partition, from + 1000.0 * units / perSecond);
    return Math.max(0, (long) from - now);
  }
}
