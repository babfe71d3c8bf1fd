package dev.tine.internal.read;

import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.Hold;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Receipt.Position;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Reads a {@link Status}. */
record StatusReader(Ledger ledger, Heads heads, long now) {
  /**
   * A closed shard keeps its receipt for good, so only those with the newest records are listed.
   */
  private static final int MOST_LISTED = 1_000;

  Status read() {
    return new Status(now, heads.all(), shards(), held(), heads.orders());
  }

  private List<Status.Shard> shards() {
    List<Status.Shard> shards = new ArrayList<>();
    for (Item item : all(Table.RECEIPTS, ledger.addresses().shards())) {
      Receipt receipt = (Receipt) item;
      Position position = heads.hasCommitted(receipt.owner()) ? receipt.position() : receipt.prev();
      if (position != null) {
        List<String> name = Addresses.shardOf(item.key());
        shards.add(new Status.Shard(name.get(0), name.get(1), position));
      }
    }
    return shards.stream()
        .sorted(Comparator.comparingLong(shard -> -shard.position().arrived()))
        .limit(MOST_LISTED)
        .toList();
  }

  private List<Status.Held> held() {
    List<Status.Held> held = new ArrayList<>();
    for (Item item : all(Table.STATE, ledger.addresses().holds())) {
      if (item instanceof Hold hold && !hold.isOver(now) && hold.expires() > now / 1000) {
        List<String> name = Addresses.shardOf(item.key());
        held.add(new Status.Held(name.get(0), name.get(1), hold));
      }
    }
    return held.stream()
        .sorted(Comparator.comparingLong(one -> one.hold().since()))
        .limit(MOST_LISTED)
        .toList();
  }

  private List<Item> all(Table table, String partition) {
    List<Item> items = new ArrayList<>();
    ItemKey after = null;
    do {
      OrderedStore.Page page =
          ledger
              .store()
              .query(table, partition, Addresses.FIRST, Addresses.LAST, after, MOST_LISTED);
      items.addAll(page.items());
      after = page.next();
    } while (after != null);
    return items;
  }
}
