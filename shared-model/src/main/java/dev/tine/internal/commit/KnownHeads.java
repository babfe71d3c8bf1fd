package dev.tine.internal.commit;

import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.ledger.Writer;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The heads as this process last read or wrote them. They may be out of date. The protocol relies
 * on one thing only: they are older than anything that is read from now on.
 */
final class KnownHeads {
  private Heads latest;

  KnownHeads(Heads none) {
    this.latest = none;
  }

  Heads latest() {
    return latest;
  }

  /** Reads all heads again, together with other items, and returns the items. */
  Map<ItemKey, Item> readWith(Ledger ledger, Collection<ItemKey> others) {
    Ledger.Reading reading = ledger.read(latest, others);
    latest = reading.heads();
    return reading.items();
  }

  Heads readAll(Ledger ledger) {
    latest = ledger.read(latest);
    return latest;
  }

  /** Reads one lane's head again, together with other items, and returns the items. */
  Map<ItemKey, Item> readOneWith(Ledger ledger, int lane, List<ItemKey> others) {
    ItemKey key = ledger.addresses().head(lane);
    List<ItemKey> keys = new ArrayList<>(others);
    keys.add(key);
    Map<ItemKey, Item> items = ledger.store().get(keys);
    latest = latest.with(lane, (Head) items.getOrDefault(key, Head.absent(key)));
    return items;
  }

  void wrote(int lane, Head head) {
    latest = latest.with(lane, head);
  }

  /** Makes the manifest cover this deploy and so many lanes. */
  void register(Ledger ledger, int lanes, Writer writer) {
    Optional<Heads> registered = ledger.register(latest, lanes, writer);
    if (registered.isEmpty()) {
      throw Interruption.stale("Another writer has changed the manifest.");
    }
    latest = registered.get();
  }
}
