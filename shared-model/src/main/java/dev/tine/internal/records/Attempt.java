package dev.tine.internal.records;

import dev.tine.internal.log.Snapshot;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Value;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A note that some messages of a source are being tried. Their txid deletes it, so one that stays
 * tells that the function has died on them.
 *
 * @param since the epoch millisecond of the first such try
 * @param deadline that of this try's invocation, until which it may still be going on
 * @param deaths how many tries have not ended, this one included
 * @param messages the fingerprints of their identities
 */
public record Attempt(
    String key, String stream, long since, long deadline, int deaths, Set<Integer> messages) {
  /** Longer than a queue hides a message, and than an operator takes to see the status. */
  private static final long LIFE_SECONDS = Duration.ofDays(1).toSeconds();

  /** No invocation lasts this long. */
  private static final long LONGEST_MILLIS = Duration.ofMinutes(2).toMillis();

  /** The notes in a span of keys that have not expired by an epoch millisecond. */
  public static List<Attempt> in(Snapshot snapshot, Span span, long now) {
    return snapshot.scan(span).take(Integer.MAX_VALUE).stream()
        .filter(row -> row.last().expires() > now / 1000)
        .map(Attempt::in)
        .toList();
  }

  private static Attempt in(Row row) {
    ByteReader in = new ByteReader(row.values().get(0).bytes().array());
    return new Attempt(
        row.key(),
        in.text(),
        in.number(),
        in.number(),
        in.count(),
        new LinkedHashSet<>(in.list(one -> (int) in.number())));
  }

  public void store(Transaction transaction, long now) {
    ByteWriter out = new ByteWriter().text(stream).number(since).number(deadline).number(deaths);
    out.list(messages, (one, same) -> out.number(Integer.toUnsignedLong(one)));
    transaction.put(key, Value.binary(out.toByteArray()), now / 1000 + LIFE_SECONDS);
  }

  /** Whether a function is known to have died on the messages. */
  public boolean isStuck(long now) {
    return deaths > 1 || now - since > LONGEST_MILLIS;
  }
}
