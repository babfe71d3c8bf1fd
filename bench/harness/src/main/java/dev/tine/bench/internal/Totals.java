package dev.tine.bench.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What a contender should have counted, in a plain map. */
public final class Totals {
  private static final int KEYS_PER_READ = 5_000;

  private final Map<String, Long> counts = new HashMap<>();

  public Totals add(List<String> records) {
    return add(records, 1);
  }

  public Totals add(List<String> records, long times) {
    if (times > 0) {
      for (String record : records) {
        Workload.split(record).forEach(word -> counts.merge(word, times, Long::sum));
      }
    }
    return this;
  }

  /** Adds so many batches, taken in turn from a pool that starts again at its end. */
  Totals addCycle(List<List<String>> pool, long batches) {
    for (int i = 0; i < pool.size(); i++) {
      add(pool.get(i), batches / pool.size() + (i < batches % pool.size() ? 1 : 0));
    }
    return this;
  }

  Map<String, Long> counts() {
    return counts;
  }

  /** Throws unless {@code read} gives the right count for every word, in the order asked. */
  public void check(String contender, Function<List<String>, List<?>> read) {
    List<String> words = List.copyOf(counts.keySet());
    for (int from = 0; from < words.size(); from += KEYS_PER_READ) {
      List<String> some = words.subList(from, Math.min(words.size(), from + KEYS_PER_READ));
      List<?> found = read.apply(some);
      for (int i = 0; i < some.size(); i++) {
        require(contender, some.get(i), counts.getOrDefault(some.get(i), 0L), found.get(i));
      }
    }
  }

  public static void require(String contender, String what, Object expected, Object found) {
    if (!expected.equals(found)) {
      throw new IllegalStateException(
          "%s gave %s for '%s', and %s is right.".formatted(contender, found, what, expected));
    }
  }
}
