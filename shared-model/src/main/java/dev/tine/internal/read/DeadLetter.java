package dev.tine.internal.read;

import dev.tine.internal.Limits;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A record that reached no state. It is stored as opaque cells, so it commits and is undone with
 * its batch: one that lists it, and more for its bytes if they are long.
 *
 * @param id its lane, the epoch at which its batch was published, and its number in the batch
 * @param source the shard, message or request that it came in
 * @param opened whether envelopes have come off it
 * @param size the length of its bytes
 * @param start the first of them
 */
public record DeadLetter(
    String id,
    String stream,
    String source,
    String cause,
    long arrived,
    boolean opened,
    int size,
    Bytes start) {

  public static final int START_BYTES = 512;
  private static final int PART_BYTES = Limits.VALUE_BYTES;
  private static final Pattern ID = Pattern.compile("[0-9]{2}-[0-9]{10,19}-[0-9]{6}s?");

  /**
   * So many of a txid's dead letters share one partition, which is all that format 1 lists. The
   * others are spread, so that a flood makes no partition hot, and their ids end in a mark.
   */
  private static final int UNSPREAD = 4;

  private static final String SPREAD = "s";
  private static final int SPREAD_PARTITIONS = 8;

  public static String id(int lane, long epoch, int number) {
    return String.format(Locale.ROOT, "%02d-%010d-%06d", lane, epoch, number)
        + (number < UNSPREAD ? "" : SPREAD);
  }

  public static boolean isId(String text) {
    return ID.matcher(text).matches();
  }

  public static int laneOf(String id) {
    return Integer.parseInt(id, 0, 2, 10);
  }

  static ItemKey listing(Addresses addresses, String id) {
    int partition = 0;
    if (id.endsWith(SPREAD)) {
      partition =
          1
              + Integer.parseInt(id, id.lastIndexOf('-') + 1, id.length() - 1, 10)
                  % SPREAD_PARTITIONS;
    }
    return new ItemKey(Table.STATE, partition(addresses, partition), id);
  }

  /** The partitions that list dead letters. The one that is not spread comes first. */
  static List<String> partitions(Addresses addresses) {
    return IntStream.rangeClosed(0, SPREAD_PARTITIONS)
        .mapToObj(n -> partition(addresses, n))
        .toList();
  }

  private static String partition(Addresses addresses, int number) {
    return addresses.deadLetters() + (number == 0 ? "" : "#" + SPREAD + number);
  }

  static DeadLetter decode(String id, Value listing) {
    ByteReader in = new ByteReader(listing.bytes().array());
    return new DeadLetter(
        id,
        in.text(),
        in.text(),
        in.text(),
        in.number(),
        in.number() != 0,
        in.count(),
        new Bytes(in.bytes()));
  }

  /** The keys of its cells: the listing, then the parts of the bytes after {@link #start}. */
  public List<ItemKey> keys(Addresses addresses) {
    List<ItemKey> keys = new ArrayList<>(List.of(listing(addresses, id)));
    for (int at = start.size(); at < size; at += PART_BYTES) {
      keys.add(
          new ItemKey(
              Table.STATE, addresses.deadLetters() + "#" + id, Integer.toString(keys.size())));
    }
    return keys;
  }

  /** The values of its cells, in the order of {@link #keys}. */
  public List<Value> values(Bytes data) {
    ByteWriter listing = new ByteWriter().text(stream).text(source).text(cause);
    listing.number(arrived).number(opened ? 1 : 0).number(size).bytes(start.array());
    List<Value> values = new ArrayList<>(List.of(Value.binary(listing.toByteArray())));
    for (int at = start.size(); at < size; at += PART_BYTES) {
      values.add(Value.binary(data.slice(at, PART_BYTES).array()));
    }
    return values;
  }
}
