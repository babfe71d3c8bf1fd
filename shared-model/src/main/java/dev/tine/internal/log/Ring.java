package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The items that hold the log's latest entries. A txid's slot is its remainder, and a slot's
 * version is the txid in it. Slots are overwritten and never deleted, so a stalled writer cannot
 * fill one again.
 */
final class Ring {
  private static final String ENTRY = "entry";
  private static final String LAST_SLOT = "9999";

  private final OrderedStore table;
  private final String partition;
  private final int slots;

  /**
   * Entries that follow each other.
   *
   * @param whole whether they reach the end of the log. If not, later ones are too many or gone.
   */
  record Reading(List<Entry> entries, boolean whole) {}

  Ring(OrderedStore table, String topology, int slots) {
    this.table = table;
    this.partition = topology + "#log";
    this.slots = slots;
  }

  /**
   * Reads from a txid on, in one request if there are fewer than {@code guess} entries.
   *
   * @param anchored whether to check that the txid before has been written, as it has unless the
   *     table was restored
   */
  Reading read(long from, boolean anchored, int guess, int most) {
    List<Entry> entries = new ArrayList<>();
    long txid = anchored ? from - 1 : from;
    for (int request = 0; entries.size() <= most; request++) {
      // A guess is seldom far short, and whatever is asked for beyond the end is billed too.
      int limit = request < 2 ? guess : Math.min(slots, guess + 3 * entries.size());
      OrderedStore.Page page =
          table.query(Table.STATE, partition, slot(txid), LAST_SLOT, null, limit);
      for (Item item : page.items()) {
        if (!item.key().sort().equals(slot(txid)) || item.version() < txid) {
          return new Reading(entries, txid >= from);
        }
        if (txid >= from) {
          if (item.version() > txid || !item.attributes().has(ENTRY)) {
            return new Reading(entries, false);
          }
          entries.add(decode(item));
        }
        txid++;
      }
      if (page.next() == null && (page.items().isEmpty() || txid % slots != 0)) {
        return new Reading(entries, txid >= from);
      }
    }
    return new Reading(entries, false);
  }

  /**
   * The conditional write on txid, by {@link Rule#SLOT_HOLDS_EARLIER_TXID}. Returns whether it was
   * accepted.
   */
  boolean append(Entry entry) {
    Item item = item(entry.txid(), new Attributes().with(ENTRY, new Bytes(entry.encode())));
    long expected = Math.max(Store.Put.ABSENT, entry.txid() - slots);
    return table.put(List.of(new Store.Put(item, expected))).isEmpty();
  }

  /** Empties the entries up to a txid that pass a test. They must have been folded. */
  void blank(long upTo, Predicate<Entry> test) {
    ItemKey after = null;
    do {
      OrderedStore.Page page = table.query(Table.STATE, partition, "0", LAST_SLOT, after, slots);
      table.put(
          page.items().stream()
              .filter(item -> item.version() <= upTo && item.attributes().has(ENTRY))
              .filter(item -> test.test(decode(item)))
              .map(item -> new Store.Put(item(item.version(), new Attributes()), item.version()))
              .toList());
      after = page.next();
    } while (after != null);
  }

  private Item item(long txid, Attributes attributes) {
    return new Item(new ItemKey(Table.STATE, partition, slot(txid)), txid, attributes);
  }

  private static Entry decode(Item item) {
    return ItemFormat.parse(
        item, in -> Entry.read(item.version(), new ByteReader(in.bytes(ENTRY).array())));
  }

  private String slot(long txid) {
    return Long.toString(10_000 + txid % slots).substring(1);
  }
}
