package dev.tine.internal.history;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a chunk since it was written. It is a cell beside the chunk, in the same
 * lane, so that lane puts the chunk's replays and cancels in one order.
 *
 * @param prints what rebuilds have added to their generations. This is what makes a replay happen
 *     once.
 * @param cancels by a record's index in the chunk
 */
public record Margin(Prints prints, Map<Integer, Cancel> cancels) {
  public static final Margin EMPTY = new Margin(Prints.NONE, Map.of());

  private static final int FORM = 1;

  /**
   * That a record has been cancelled.
   *
   * @param closedBefore the close that was in force, which tells where its amounts were taken from
   * @param uncorrected the states that kept it
   */
  public record Cancel(long closedBefore, List<String> uncorrected) {}

  /** A margin outlives its chunk by longer than a store takes to delete what has expired. */
  public static long expires(long chunkExpires) {
    return chunkExpires + Duration.ofDays(30).toSeconds();
  }

  public Margin with(int record, Cancel cancel) {
    Map<Integer, Cancel> next = new TreeMap<>(cancels);
    next.put(record, cancel);
    return new Margin(prints, next);
  }

  public Value encode() {
    ByteWriter out = new ByteWriter().number(FORM);
    prints.write(out);
    new TreeMap<>(cancels)
        .forEach(
            (record, cancel) ->
                out.number(record).number(cancel.closedBefore()).texts(cancel.uncorrected()));
    return Value.binary(out.toByteArray());
  }

  /** The margin that a cell's value holds. No value stands for an empty one. */
  public static Margin decode(@Nullable Value value) {
    if (value == null) {
      return EMPTY;
    }
    ByteReader in = new ByteReader(value.bytes().array());
    in.requireForm(FORM, "A part of the history");
    Prints prints = Prints.read(in);
    Map<Integer, Cancel> cancels = new TreeMap<>();
    while (in.hasMore()) {
      cancels.put(in.count(), new Cancel(in.number(), in.texts()));
    }
    return new Margin(prints, cancels);
  }
}
