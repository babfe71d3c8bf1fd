package dev.tine.internal.read;

import dev.tine.internal.LimitExceeded;
import dev.tine.internal.Limits;
import dev.tine.internal.flow.States;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.Value;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Counts the keys and bytes that ranges visit, and stops them at the limits. */
public final class RangeBudget {
  private int keys;
  private long bytes;

  /** A visitor of rows that counts each, if the step may hold it, and passes it on. */
  public Predicate<Row> counting(States.Range range, BiPredicate<String, List<Value>> visitor) {
    return row -> {
      List<Value> values = row.values();
      if (range.held()) {
        count(values);
      }
      return visitor.test(Keys.text(row.key()), values);
    };
  }

  private void count(List<Value> values) {
    if (++keys > Limits.RANGE_KEYS_PER_QUERY) {
      throw new LimitExceeded(
          "Ranges may visit at most %s keys. Read a longer prefix, or page through it over HTTP."
              .formatted(Limits.RANGE_KEYS_PER_QUERY));
    }
    values.forEach(value -> bytes = Limits.requireLoadable(bytes + value.bytes().size()));
  }
}
