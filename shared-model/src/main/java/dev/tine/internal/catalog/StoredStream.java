package dev.tine.internal.catalog;

import dev.tine.OnConflict;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.time.Instant;
import java.util.Optional;

/**
 * What is stored of a stream.
 *
 * @param idsByDayBefore the ids of events before this epoch millisecond are filed by their day, and
 *     not by their minute
 * @param idsInCellsBefore the ids of events before this epoch millisecond may be in cells, from
 *     before the stream kept its ids by subject
 * @param dropped whether a deploy has said that it is gone on purpose
 */
public record StoredStream(
    long idsByDayBefore,
    long idsInCellsBefore,
    Optional<Kept> history,
    StoredIds ids,
    boolean dropped) {
  public static final StoredStream NEW =
      new StoredStream(Long.MIN_VALUE, Long.MIN_VALUE, Optional.empty());

  /** One of which no deploy has said yet how it keeps its ids. */
  public StoredStream(long idsByDayBefore, long idsInCellsBefore, Optional<Kept> history) {
    this(idsByDayBefore, idsInCellsBefore, history, StoredIds.UNKNOWN, false);
  }

  /**
   * How its history is kept.
   *
   * @param since the epoch millisecond at which it began
   * @param millis the shortest time for which any deploy has kept it
   * @param fromStart whether it began before the stream's first record
   */
  public record Kept(long since, long millis, boolean fromStart) {}

  static StoredStream read(ByteReader in) {
    return new StoredStream(
        in.number(),
        in.number(),
        in.flag() ? Optional.of(new Kept(in.number(), in.number(), in.flag())) : Optional.empty(),
        StoredIds.read(in),
        in.flag());
  }

  StoredStream asDropped() {
    return new StoredStream(idsByDayBefore, idsInCellsBefore, history, ids, true);
  }

  /**
   * Whether the id of a record with this time may have been used, and forgotten since. An id is
   * kept for the horizon after it was applied, and after its time. A longer horizon brings back
   * only those that the history has.
   */
  public boolean mayHaveForgotten(StreamSpec<?> stream, Instant time, long now) {
    long recalled = history.isPresent() ? history.get().millis() : 0;
    long oldest = now - Math.min(stream.horizon().toMillis(), Math.max(ids.millis(), recalled));
    // Earlier releases have not noted when the ids began.
    long since =
        ids.since() == Long.MIN_VALUE ? history.map(Kept::since).orElse(ids.since()) : ids.since();
    return since < oldest && time.isBefore(Instant.ofEpochMilli(oldest));
  }

  /** Whether its history has every record whose id a deploy should remember. */
  boolean historyHasIds(StreamSpec<?> stream, long now) {
    long horizon = stream.horizon().toMillis();
    // The history finds a copy by its subject and time, which under this rule a copy need not
    // share.
    boolean copiesDiffer = stream.onConflict() == OnConflict.KEEP_FIRST && !stream.groupsIds();
    return stream.hasEventIds()
        && !copiesDiffer
        && history
            .filter(
                kept ->
                    kept.millis() >= horizon && (kept.fromStart() || kept.since() + horizon <= now))
            .isPresent();
  }

  void write(ByteWriter out) {
    out.number(idsByDayBefore).number(idsInCellsBefore).flag(history.isPresent());
    history.ifPresent(
        kept -> out.number(kept.since()).number(kept.millis()).flag(kept.fromStart()));
    ids.write(out);
    out.flag(dropped);
  }
}
