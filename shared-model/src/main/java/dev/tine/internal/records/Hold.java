package dev.tine.internal.records;

import dev.tine.internal.log.Transaction;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Value;

/**
 * A note that a shard or a queue is held: its batch fails, and the source keeps delivering it. No
 * count depends on it.
 *
 * @param since the epoch millisecond of the first failure
 * @param timed whether the present cause is the default failure limit, whose hold ends by itself
 * @param releaseAt the epoch millisecond at which such a hold ends; 0 if there has been none
 * @param build the build that set {@code releaseAt}
 * @param expires epoch seconds
 */
public record Hold(
    String stream,
    String cause,
    long since,
    boolean timed,
    long releaseAt,
    String build,
    long expires) {
  public static Hold in(Row row) {
    ByteReader in = new ByteReader(row.values().get(0).bytes().array());
    return new Hold(
        in.text(), in.text(), in.number(), in.flag(), in.number(), in.text(), row.last().expires());
  }

  public void store(Transaction transaction, String key) {
    ByteWriter out = new ByteWriter().text(stream).text(cause).number(since).flag(timed);
    transaction.put(key, Value.binary(out.number(releaseAt).text(build).toByteArray()), expires);
  }

  /** Whether the hold has run its time, so that failing records now become dead letters. */
  public boolean isOver(long now) {
    return timed && releaseAt <= now;
  }
}
