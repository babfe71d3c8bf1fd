package dev.tine.internal.catalog;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.Optional;

/**
 * What is stored of a stream.
 *
 * @param idsByDayBefore the ids of events before this epoch millisecond are filed by their day, and
 *     not by their minute
 * @param idsInCellsBefore the ids of events before this epoch millisecond may be in cells, from
 *     before the stream kept its ids by subject
 */
public record StoredStream(long idsByDayBefore, long idsInCellsBefore, Optional<Kept> history) {
  public static final StoredStream NEW =
      new StoredStream(Long.MIN_VALUE, Long.MIN_VALUE, Optional.empty());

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
        in.flag() ? Optional.of(new Kept(in.number(), in.number(), in.flag())) : Optional.empty());
  }

  void write(ByteWriter out) {
    out.number(idsByDayBefore).number(idsInCellsBefore).flag(history.isPresent());
    history.ifPresent(
        kept -> out.number(kept.since()).number(kept.millis()).flag(kept.fromStart()));
  }
}
