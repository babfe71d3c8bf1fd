package dev.tine.upgrade.internal;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ends the old release's writing. Each of its commits is a write to a lane's head, on condition of
 * that head's version. A fence takes the head's place with a later version, and is of a type that
 * no old release can read. So a function that has read the head cannot commit, and one that has not
 * cannot begin.
 */
record Fence(OldManifest manifest, OldStores stores) {
  private static final int LANES = 64;
  private static final String FENCE = "fence";
  private static final String SEALED = "sealed";

  /** Fences every lane, and finishes the txids that were sealed. It can be repeated. */
  Lanes raise() {
    List<ItemKey> keys =
        IntStream.range(0, LANES).mapToObj(lane -> head(manifest.topology(), lane)).toList();
    while (true) {
      Map<ItemKey, Item> heads = stores.home().get(keys);
      List<Store.Put> puts = new ArrayList<>();
      for (ItemKey key : keys) {
        Item head = heads.get(key);
        if (head == null || !OldItems.type(head).equals(FENCE)) {
          puts.add(fencing(key, head));
        }
      }
      if (!puts.isEmpty()) {
        stores.home().put(puts);
        continue;
      }
      List<Item> fences = keys.stream().map(key -> requireNonNull(heads.get(key))).toList();
      if (fences.stream().noneMatch(fence -> fence.attributes().has(SEALED))) {
        return new Lanes(
            fences.stream().map(fence -> fence.attributes().number("tx")).toList(),
            fences.stream().mapToLong(fence -> fence.attributes().number("records")).sum());
      }
      for (int lane = 0; lane < LANES; lane++) {
        if (fences.get(lane).attributes().has(SEALED)) {
          finish(lane, fences.get(lane));
        }
      }
    }
  }

  static ItemKey head(String topology, int lane) {
    return new ItemKey(Table.STATE, topology + "#head#" + lane, "-");
  }

  /** A sealed intent stays until it is finished. Any other goes, with the keys that it names. */
  private static Store.Put fencing(ItemKey key, @Nullable Item head) {
    Attributes old = head == null ? new Attributes() : head.attributes();
    Attributes next =
        old.has(SEALED)
            ? new Attributes(new LinkedHashMap<>(old.map())).with(OldItems.TYPE, FENCE)
            : fence(old.number("tx"), old.number("records"));
    return Store.Put.replacing(head, new Item(key, head == null ? 1 : head.version() + 1, next));
  }

  private static Attributes fence(long txid, long records) {
    return new Attributes().with(OldItems.TYPE, FENCE).with("tx", txid).with("records", records);
  }

  private void finish(int lane, Item fence) {
    Attributes head = fence.attributes();
    long txid = head.number("tx") + 1;
    SealedIntent intent = SealedIntent.read(stores.home(), manifest.topology(), lane, head);
    intent.write(manifest, stores, txid);
    Attributes next = fence(txid, head.number("records") + intent.records());
    stores
        .home()
        .put(List.of(Store.Put.replacing(fence, new Item(fence.key(), fence.version() + 1, next))));
  }
}
