package dev.tine.internal.read;

import dev.tine.internal.store.Head;
import dev.tine.internal.store.Hold;
import dev.tine.internal.store.Orders;
import dev.tine.internal.store.Receipt.Position;
import java.util.List;

/**
 * How a topology is doing.
 *
 * @param now the epoch millisecond at which this was read
 * @param shards how far each shard has got, the newest first
 * @param held the sources that are held, the longest first
 */
public record Status(
    long now, List<Head> lanes, List<Shard> shards, List<Held> held, Orders orders) {
  public record Shard(String source, String shard, Position position) {}

  /** A queue's shard is "". */
  public record Held(String source, String shard, Hold hold) {}

  /** The records that have been applied. */
  public long records() {
    return totals().records();
  }

  /** The heads are not read at one instant, so a replay can be seen before its dead letter is. */
  public long pendingDeadLetters() {
    return Math.max(0, totals().deadLetters() - totals().resolved());
  }

  private Head.Totals totals() {
    return lanes.stream().map(Head::totals).reduce(Head.Totals.NONE, Head.Totals::plus);
  }
}
