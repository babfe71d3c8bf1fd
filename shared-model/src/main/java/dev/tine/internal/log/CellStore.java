package dev.tine.internal.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tine.internal.runs.Keys;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Table;
import java.util.zip.CRC32;

/**
 * Where the cells of a key space lie.
 *
 * @param label what messages call them, such as {@code state 'counts' in cassandra}
 * @param prefix what the partition key of each starts with
 * @param kind what a cell keeps besides its value
 * @param ranged whether its keys are read in order, and so must share few partitions
 * @param marked whether the store can be restored apart from the log, and so needs a mark
 */
public record CellStore(
    String label,
    Store store,
    Table table,
    String prefix,
    Kind kind,
    boolean ranged,
    boolean marked) {
  /** Trident's three kinds of state. Each cell's version is its txid, whichever it is. */
  public enum Kind {
    /** Its txid, and the value before with that one's txid. */
    OPAQUE,
    /** Its txid. */
    TRANSACTIONAL,
    /** Nothing. */
    NON_TRANSACTIONAL
  }

  static final int PARTITIONS = 16;

  /** Whether its keys can be listed. */
  public boolean canList() {
    return ranged && store instanceof OrderedStore;
  }

  ItemKey itemOf(String key) {
    return ranged
        ? new ItemKey(table, partition(partitionOf(key)), "k" + Keys.text(key))
        : new ItemKey(table, prefix + "#" + Keys.text(key), "-");
  }

  String partition(int number) {
    return prefix + "#" + number;
  }

  /** Keys with the same first part share a partition. */
  static int partitionOf(String key) {
    CRC32 crc = new CRC32();
    crc.update(Keys.part(key, 0).getBytes(ISO_8859_1));
    return (int) (crc.getValue() % PARTITIONS);
  }

  ItemKey mark() {
    return new ItemKey(table, prefix, "mark");
  }
}
