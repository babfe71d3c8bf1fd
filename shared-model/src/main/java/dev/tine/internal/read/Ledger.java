package dev.tine.internal.read;

import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.Layout;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.OrderedStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Reads the manifest and the heads, and refuses a deploy that would misread what is stored. */
public record Ledger(Plan plan, OrderedStore store) {
  /** Lanes, and other items that were asked for. No order holds between the reads of the two. */
  public record Reading(Lanes lanes, Map<ItemKey, Item> items) {}

  /** Reads in one round trip, or in two if there are more lanes than {@code known} has. */
  public Reading read(Lanes known, Collection<ItemKey> others) {
    Layout layout = plan.layout();
    int expected = Math.max(1, known.count());
    List<ItemKey> keys = heads(0, expected);
    keys.add(layout.manifest());
    keys.addAll(others);
    Map<ItemKey, Item> items = store.get(keys);

    Manifest manifest =
        (Manifest) items.getOrDefault(layout.manifest(), Manifest.absent(layout.manifest()));
    if (manifest.version() != known.manifest().version()) {
      Declarations.check(manifest, plan);
    }
    Map<ItemKey, Item> late =
        manifest.lanes() > expected ? store.get(heads(expected, manifest.lanes())) : Map.of();
    List<Head> heads = new ArrayList<>();
    for (ItemKey key : heads(0, manifest.lanes())) {
      heads.add((Head) late.getOrDefault(key, items.getOrDefault(key, Head.absent(key))));
    }
    return new Reading(new Lanes(manifest, heads), items);
  }

  public Lanes read(Lanes known) {
    return read(known, List.of()).lanes();
  }

  public Head head(int lane) {
    ItemKey key = plan.layout().head(lane);
    return (Head) store.get(List.of(key)).getOrDefault(key, Head.absent(key));
  }

  private List<ItemKey> heads(int from, int to) {
    List<ItemKey> keys = new ArrayList<>();
    for (int lane = from; lane < to; lane++) {
      keys.add(plan.layout().head(lane));
    }
    return keys;
  }
}
