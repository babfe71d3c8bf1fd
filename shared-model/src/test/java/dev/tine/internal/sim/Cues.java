package dev.tine.internal.sim;

import dev.tine.internal.Host;
import dev.tine.internal.Rule;
import dev.tine.internal.store.ForwardingStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The table as one process sees it, with something to happen at some of its requests. A request is
 * named as in "put ENTRY", and the moment after a put as in "put ENTRY done".
 */
final class Cues extends ForwardingStore {
  private final List<Map.Entry<String, Runnable>> once = new ArrayList<>();
  private final Map<String, Runnable> always = new HashMap<>();

  private final Host host;

  Cues(OrderedStore target, Host host) {
    super(target);
    this.host = host;
  }

  /** Has something happen at the next such request, once all earlier cues have been met. */
  void at(String request, Runnable event) {
    once.add(Map.entry(request, event));
  }

  void atEach(String request, Runnable event) {
    always.put(request, event);
  }

  /** A scenario whose requests never came would show nothing. */
  void requireAllMet() {
    if (!once.isEmpty()) {
      throw new IllegalStateException("There was no request " + once.get(0).getKey());
    }
  }

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    keys.stream().findFirst().ifPresent(key -> reach("get " + Network.Kind.of(key)));
    return super.get(keys);
  }

  @Override
  public List<Put> put(List<Put> puts) {
    String request = puts.isEmpty() ? "" : "put " + Network.Kind.of(puts.get(0).item().key());
    reach(request);
    List<Put> refused = super.put(puts.stream().map(this::conditioned).toList());
    reach(request + " done");
    return refused;
  }

  @Override
  public void delete(Collection<ItemKey> keys) {
    keys.stream().findFirst().ifPresent(key -> reach("delete " + Network.Kind.of(key)));
    super.delete(keys);
  }

  @Override
  public Page query(
      Table table, String partition, String from, String to, ItemKey after, int limit) {
    reach("query " + Network.Kind.of(new ItemKey(table, partition, from)));
    return super.query(table, partition, from, to, after, limit);
  }

  /** The put, or one that is always accepted if the rule behind its condition is broken. */
  private Put conditioned(Put put) {
    ItemKey key = put.item().key();
    boolean kept =
        switch (Network.Kind.of(key)) {
          case ENTRY -> host.keeps(Rule.SLOT_HOLDS_EARLIER_TXID);
          case CELL -> host.keeps(Rule.CELL_TXID_CONDITION);
          default -> true;
        };
    Item stored = kept ? null : super.get(List.of(key)).get(key);
    return stored == null ? put : new Put(put.item(), stored.version());
  }

  void reach(String request) {
    always.getOrDefault(request, () -> {}).run();
    if (!once.isEmpty() && once.get(0).getKey().equals(request)) {
      once.remove(0).getValue().run();
    }
  }
}
