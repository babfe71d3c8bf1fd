package dev.tine.internal.log;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.List;

/**
 * One txid: the segments that one conditional write has committed, in order.
 *
 * @param time the epoch millisecond by its writer's clock. Only pacing depends on it.
 * @param totalBytes the bytes of all segments up to here
 * @param purges the highest {@link Manifest#purges} that any writer up to here has seen
 */
public record Entry(long txid, long time, long totalBytes, long purges, List<Segment> segments) {
  public static Entry read(long txid, ByteReader in) {
    return new Entry(txid, in.number(), in.number(), in.number(), in.list(Segment::read));
  }

  byte[] encode() {
    ByteWriter out = new ByteWriter().number(time).number(totalBytes).number(purges);
    return out.list(segments, Segment::write).toByteArray();
  }

  boolean has(long segment) {
    return segments.stream().anyMatch(one -> one.id() == segment);
  }

  long bytes() {
    return segments.stream().mapToLong(Segment::bytes).sum();
  }
}
