package dev.tine.internal.commit;

import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.IntentPart;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Table;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Stores a lane's intents: a small one in the head itself, a large one in items of its own. */
record IntentStore(Ledger ledger, int lane) {
  /**
   * Stores an intent that is about to be published at an epoch, and returns the pointer to publish.
   */
  OpenIntent store(Bytes intent, String attempt, long epoch, long reservedSince) {
    Store.Sizes sizes = ledger.store().sizes();
    // Both sizes leave room for the item's other attributes.
    if (intent.size() <= sizes.cheapestItem() * 5 / 8) {
      return new OpenIntent(attempt, epoch, 0, intent, false, reservedSince);
    }
    int partBytes = sizes.largestItem() / 8 * 7;
    int parts = (intent.size() - 1) / partBytes + 1;
    OpenIntent open = new OpenIntent(attempt, epoch, parts, Bytes.EMPTY, false, reservedSince);
    List<Put> puts = new ArrayList<>();
    for (ItemKey key : keys(open)) {
      puts.add(
          new Put(
              new IntentPart(key, intent.slice(puts.size() * partBytes, partBytes)), Put.ABSENT));
    }
    // The keys hold this attempt's id, so only an earlier copy of the same put can refuse one.
    ledger.store().put(puts);
    return open;
  }

  /** Reads the intent that a head points to, or nothing if a part of it is missing. */
  Optional<Intent> load(OpenIntent open) {
    List<ItemKey> keys = keys(open);
    Map<ItemKey, Item> found = keys.isEmpty() ? Map.of() : ledger.store().get(keys);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(open.inline().array());
    for (ItemKey key : keys) {
      if (!(found.get(key) instanceof IntentPart part)) {
        return Optional.empty();
      }
      bytes.writeBytes(part.bytes().array());
    }
    return Optional.of(Intent.decode(new Bytes(bytes.toByteArray())));
  }

  /** Deletes an intent that the head no longer points to. */
  void delete(OpenIntent cleared) {
    if (cleared.parts() > 0) {
      tidy(() -> ledger.store().delete(keys(cleared)));
    }
  }

  /**
   * Deletes the intents that failed attempts have left. An intent can only be published at the
   * epoch in its key. So once the head has reached that epoch and does not point to it, it never
   * will.
   */
  void sweep() {
    tidy(
        () -> {
          Head head = ledger.head(lane);
          Set<ItemKey> needed = Set.copyOf(head.open() == null ? List.of() : keys(head.open()));
          String last = prefix(head.epoch()) + Addresses.LAST;
          OrderedStore.Page page =
              ledger.store().query(Table.STATE, partition(), Addresses.FIRST, last, null, 100);
          List<ItemKey> spent =
              page.items().stream().map(Item::key).filter(key -> !needed.contains(key)).toList();
          if (!spent.isEmpty()) {
            ledger.store().delete(spent);
          }
        });
  }

  private static void tidy(Runnable deletion) {
    try {
      deletion.run();
    } catch (StoreException e) {
      // A spent intent is never read, and the lane's next sweep deletes it.
    }
  }

  private List<ItemKey> keys(OpenIntent open) {
    String stem = prefix(open.epoch()) + open.attempt() + "#";
    return IntStream.range(0, open.parts())
        .mapToObj(part -> new ItemKey(Table.STATE, partition(), stem + part))
        .toList();
  }

  private String partition() {
    return ledger.addresses().intents(lane);
  }

  private static String prefix(long epoch) {
    return HexFormat.of().toHexDigits(epoch) + "#";
  }
}
