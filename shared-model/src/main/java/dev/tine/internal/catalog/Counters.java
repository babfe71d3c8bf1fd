package dev.tine.internal.catalog;

import dev.tine.internal.log.Transaction;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tine's own counts, to which any txid adds without reading them. */
public final class Counters {
  private Counters() {}

  public static void add(Transaction transaction, String key, long amount) {
    if (amount != 0) {
      transaction.merge(key, of(amount));
    }
  }

  /** The count in a row, which is 0 if there is none. */
  public static long in(@Nullable Row row) {
    return row == null ? 0 : sum(row.values());
  }

  static List<Value> merge(List<Value> values) {
    return List.of(of(sum(values)));
  }

  private static long sum(List<Value> values) {
    return values.stream().mapToLong(value -> Long.parseLong(value.bytes().toString())).sum();
  }

  static Value of(long count) {
    return new Value(Bytes.of(Long.toString(count)), 1, true);
  }
}
