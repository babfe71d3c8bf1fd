package dev.tine.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.CRC32C;

/**
 * Which generations of states hold a chunk's records. For a state that can subtract, each record
 * has a <em>print</em>: 32 bits that follow from the keys and amounts that it added. A cancel
 * subtracts only if today's code gives the same print, so it never takes out something else than
 * went in.
 *
 * @param byGeneration by stored name, a print for each record, or none if the state cannot subtract
 */
public record Prints(Map<String, List<Integer>> byGeneration) {
  public static final Prints NONE = new Prints(Map.of());

  /** The print of one amount under one key. A record's print is the sum of these. */
  public static int of(String key, byte[] amount) {
    CRC32C crc = new CRC32C();
    crc.update(key.getBytes(UTF_8));
    crc.update(amount);
    // A CRC is linear, so sums of plain ones could cancel out.
    long mixed = (crc.getValue() + 1) * 0x9E3779B97F4A7C15L;
    return (int) (mixed ^ (mixed >>> 29));
  }

  public boolean has(String generation) {
    return byGeneration.containsKey(generation);
  }

  /** Whether a generation has this print for a record. */
  public boolean matches(String generation, int record, int print) {
    List<Integer> prints = byGeneration.getOrDefault(generation, List.of());
    return record < prints.size() && prints.get(record) == print;
  }

  /** These prints and others, for the generations that pass a test. */
  public Prints plus(Prints other, Predicate<String> kept) {
    Map<String, List<Integer>> both = new TreeMap<>(byGeneration);
    both.putAll(other.byGeneration);
    both.keySet().removeIf(kept.negate());
    return new Prints(both);
  }

  void write(ByteWriter out) {
    out.number(byGeneration.size());
    new TreeMap<>(byGeneration)
        .forEach(
            (generation, prints) -> {
              ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * prints.size());
              prints.forEach(bytes::putInt);
              out.text(generation).bytes(bytes.array());
            });
  }

  static Prints read(ByteReader in) {
    Map<String, List<Integer>> byGeneration = new TreeMap<>();
    for (int left = in.count(); left > 0; left--) {
      List<Integer> prints = new ArrayList<>();
      byGeneration.put(in.text(), prints);
      for (ByteBuffer bytes = ByteBuffer.wrap(in.bytes()); bytes.hasRemaining(); ) {
        prints.add(bytes.getInt());
      }
    }
    return new Prints(byGeneration);
  }
}
