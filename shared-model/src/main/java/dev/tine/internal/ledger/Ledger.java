package dev.tine.internal.ledger;

import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Patience;
import dev.tine.internal.store.Store.Put;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the manifest and the heads, and refuses a deploy that would misread what is stored. */
public record Ledger(Plan plan, OrderedStore store) {
  /** Heads, and other items that were asked for. The two may have been read in either order. */
  public record Reading(Heads heads, Map<ItemKey, Item> items) {}

  public Addresses addresses() {
    return plan.addresses();
  }

  /** This ledger, over a store that consults {@code patience} when it is throttled. */
  public Ledger with(Patience patience) {
    return new Ledger(plan, store.with(patience));
  }

  /** Reads in one round trip, or in two if there are more lanes than {@code known} has. */
  public Reading read(Heads known, Collection<ItemKey> others) {
    ItemKey manifestKey = addresses().manifest();
    int expected = Math.max(1, known.count());
    List<ItemKey> keys = headKeys(0, expected);
    keys.add(manifestKey);
    keys.addAll(others);
    Map<ItemKey, Item> items = store.get(keys);
    Manifest manifest = (Manifest) items.getOrDefault(manifestKey, Manifest.absent(manifestKey));
    if (manifest.version() != known.manifest().version()) {
      Declarations.check(manifest, plan);
    }
    Map<ItemKey, Item> late =
        manifest.lanes() > expected ? store.get(headKeys(expected, manifest.lanes())) : Map.of();
    List<Head> heads = new ArrayList<>();
    for (ItemKey key : headKeys(0, manifest.lanes())) {
      heads.add((Head) late.getOrDefault(key, items.getOrDefault(key, Head.absent(key))));
    }
    return new Reading(new Heads(manifest, heads), items);
  }

  public Heads read(Heads known) {
    return read(known, List.of()).heads();
  }

  public Heads read() {
    return read(Heads.none(addresses()));
  }

  public Head head(int lane) {
    ItemKey key = addresses().head(lane);
    return (Head) store.get(List.of(key)).getOrDefault(key, Head.absent(key));
  }

  /**
   * Makes the manifest list this deploy's states and at least so many lanes. Readers learn both
   * from it, so this comes before any write to them.
   *
   * @return the heads under that manifest, or nothing if another writer has changed it meanwhile
   */
  public Optional<Heads> register(Heads known, int lanes) {
    Manifest next = Declarations.covering(known.manifest(), plan, lanes);
    if (next.version() == known.manifest().version()) {
      return Optional.of(known);
    }
    if (!store.put(List.of(Put.replacing(known.manifest(), next))).isEmpty()) {
      return Optional.empty();
    }
    List<Head> heads = new ArrayList<>(known.all());
    headKeys(heads.size(), next.lanes()).forEach(key -> heads.add(Head.absent(key)));
    return Optional.of(new Heads(next, heads));
  }

  private List<ItemKey> headKeys(int from, int to) {
    List<ItemKey> keys = new ArrayList<>();
    for (int lane = from; lane < to; lane++) {
      keys.add(addresses().head(lane));
    }
    return keys;
  }
}
