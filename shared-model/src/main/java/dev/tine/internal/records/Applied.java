package dev.tine.internal.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tine.internal.aggregate.Arrival;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.StoredState;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/**
 * A record of the history.
 *
 * @param late whether it came after one of its windows had been closed
 * @param fingerprints by the id of each generation that it was applied to, what it added there
 * @param lookups the values that it saw, each under its {@link #lookup} name
 */
public record Applied(
    String stream,
    boolean cancelled,
    boolean late,
    Arrival arrival,
    Bytes data,
    Map<Integer, Integer> fingerprints,
    Map<String, List<Value>> lookups) {
  /** The fingerprint of a record of which it is only known that a generation has it. */
  public static final int UNKNOWN = Integer.MIN_VALUE;

  /**
   * The fingerprint of one amount under one key. A record's is the sum of these. A cancel goes on
   * only if today's code gives the same, so it never takes out something else than went in.
   */
  public static int fingerprint(String key, byte[] amount) {
    CRC32C crc = new CRC32C();
    crc.update(key.getBytes(UTF_8));
    crc.update(amount);
    // A CRC is linear, so sums of plain ones could cancel out.
    long mixed = (crc.getValue() + 1) * 0x9E3779B97F4A7C15L;
    return (int) (mixed ^ (mixed >>> 29));
  }

  /** Names a key of a state, such that a value of another meaning or codec has another name. */
  public static String lookup(StoredState state, String key) {
    Generation live = state.live();
    String form =
        live.traits().get("aggregator")
            + live.codecs().stream().filter(name -> !name.isEmpty()).findFirst().orElse("");
    return state.id() + "." + Integer.toHexString(form.hashCode()) + "#" + key;
  }

  /**
   * Names a key of a state of versions. A record keeps only {@linkplain #digest a digest} of those.
   */
  public static String datedLookup(StoredState state, String key) {
    return state.id() + "#" + key;
  }

  /** Stands for a key's versions, however its stored values have been combined so far. */
  public static List<Value> digest(StateSpec<?, ?, ?> state, List<Value> values) {
    // Every record keeps these 64 bits, which do not compress.
    ByteWriter all = new ByteWriter();
    (values.size() > 1 ? state.merge(values) : values).forEach(all::value);
    return List.of(Value.binary(new Bytes(all.toByteArray()).digest(Long.BYTES)));
  }

  public static Applied in(Row row) {
    ByteReader in = new ByteReader(row.values().get(0).bytes().array());
    String stream = in.text();
    long flags = in.number();
    Arrival arrival = Arrival.read(in);
    Bytes data = new Bytes(in.bytes());
    Map<String, List<Value>> lookups = readLookups(in);
    Map<Integer, Integer> fingerprints = new TreeMap<>();
    List<Integer> generations = in.list(ByteReader::count);
    ByteBuffer prints = ByteBuffer.wrap(in.bytes());
    generations.forEach(id -> fingerprints.put(id, prints.getInt()));
    return new Applied(
        stream, (flags & 1) != 0, (flags & 2) != 0, arrival, data, fingerprints, lookups);
  }

  public Value encode() {
    int[] prints = fingerprints.values().stream().mapToInt(Integer::intValue).toArray();
    return new Encoder(stream, fingerprints.keySet())
        .encode(cancelled, late, arrival, data, lookups, prints);
  }

  /** Encodes records that have their stream and their generations in common, on one thread. */
  public static final class Encoder {
    private final byte[] stream;
    private final byte[] generations;
    private final ByteBuffer prints;
    private final ByteWriter out = new ByteWriter(512);

    public Encoder(String stream, Collection<Integer> generations) {
      this.stream = stream.getBytes(UTF_8);
      this.generations =
          new ByteWriter().list(generations, (id, ids) -> ids.number(id)).toByteArray();
      this.prints = ByteBuffer.allocate(Integer.BYTES * generations.size());
    }

    /** Takes the fingerprints in the order of the generations. */
    public Value encode(
        boolean cancelled,
        boolean late,
        Arrival arrival,
        Bytes data,
        Map<String, List<Value>> lookups,
        int[] fingerprints) {
      out.clear();
      out.bytes(stream).number((cancelled ? 1 : 0) | (late ? 2 : 0));
      writeLookups(lookups, arrival.write(out).bytes(data.array()));
      // What cannot be compressed stands apart from what every record repeats.
      out.copy(generations, 0, generations.length);
      for (int i = 0; i < fingerprints.length; i++) {
        prints.putInt(Integer.BYTES * i, fingerprints[i]);
      }
      return Value.binary(out.bytes(prints.array()).toByteArray());
    }
  }

  public Applied asCancelled() {
    return new Applied(stream, true, late, arrival, data, fingerprints, lookups);
  }

  /** The key that says what a rebuild has added to a generation for the record at a key. */
  public static String replayedKey(Generation generation, String key) {
    return Keys.of(generation.replayed(), Keys.text(key));
  }

  /** Takes the lookups for which the rebuild has used other values than the record saw. */
  public static Value replayed(int fingerprint, Map<String, List<Value>> refreshed) {
    ByteWriter out = new ByteWriter().number(Integer.toUnsignedLong(fingerprint));
    if (!refreshed.isEmpty()) {
      writeLookups(refreshed, out);
    }
    return Value.binary(out.toByteArray());
  }

  public static int replayedIn(Row row) {
    return (int) new ByteReader(row.values().get(0).bytes().array()).number();
  }

  public static Map<String, List<Value>> refreshedIn(Row row) {
    ByteReader in = new ByteReader(row.values().get(0).bytes().array());
    var unused = in.number();
    return in.hasMore() ? readLookups(in) : Map.of();
  }

  private static Map<String, List<Value>> readLookups(ByteReader in) {
    return in.map(values -> in.list(one -> requireNonNull(in.value())));
  }

  private static void writeLookups(Map<String, List<Value>> lookups, ByteWriter out) {
    out.map(lookups, (values, same) -> out.list(values, (one, too) -> out.value(one)));
  }
}
