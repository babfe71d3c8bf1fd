package dev.tine.internal.records;

import dev.tine.internal.runs.Row;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Value;

/**
 * The last message of a shard or a request that has been applied.
 *
 * @param mark a sequence number, or a digest of a request's body
 * @param index the message's place within an aggregate or a body, from 0
 * @param arrived the greatest arrival time covered, in epoch milliseconds
 */
public record Position(String mark, int index, long arrived) {
  public static Position in(Row row) {
    ByteReader in = new ByteReader(row.values().get(0).bytes().array());
    return new Position(in.text(), in.count(), in.number());
  }

  public Value encode() {
    return Value.binary(new ByteWriter().text(mark).number(index).number(arrived).toByteArray());
  }
}
