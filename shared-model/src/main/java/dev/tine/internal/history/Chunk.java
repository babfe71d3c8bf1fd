package dev.tine.internal.history;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The records about one subject that one txid applied, or as many of them as fit a cell. It is
 * written once, by that txid, and is undone with it.
 *
 * @param closedBefore the close that was in force, which tells where late records went
 * @param prints what the txid added to each generation that it wrote
 */
public record Chunk(String stream, long closedBefore, Prints prints, List<Entry> entries) {
  private static final int FORM = 1;

  /** A record's time and its original bytes. */
  public record Entry(Instant time, Bytes data) {}

  public Value encode() {
    ByteWriter out = new ByteWriter().number(FORM).text(stream);
    // Flipping the sign bit lets the usual case, no close, take one byte.
    out.number(closedBefore ^ Long.MIN_VALUE);
    prints.write(out);
    // Like is kept with like, which deflates best.
    out.number(entries.size());
    entries.forEach(entry -> out.bytes(entry.data().array()));
    long second = 0;
    for (Entry entry : entries) {
      Instant time = entry.time();
      long step = time.getEpochSecond() - second;
      out.number((step << 1) ^ (step >> 63)).number(time.getNano());
      second += step;
    }
    return Value.binary(out.toByteArray());
  }

  public static Chunk decode(Value value) {
    ByteReader in = new ByteReader(value.bytes().array());
    in.requireForm(FORM, "A part of the history");
    String stream = in.text();
    long closedBefore = in.number() ^ Long.MIN_VALUE;
    Prints prints = Prints.read(in);
    List<Bytes> records = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      records.add(new Bytes(in.bytes()));
    }
    List<Entry> entries = new ArrayList<>();
    long second = 0;
    for (Bytes data : records) {
      long step = in.number();
      second += (step >>> 1) ^ -(step & 1);
      entries.add(new Entry(Instant.ofEpochSecond(second, in.number()), data));
    }
    return new Chunk(stream, closedBefore, prints, entries);
  }
}
