package dev.tine.upgrade.internal;

import dev.tine.internal.store.Item;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.ScannableStore;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;

/**
 * All that the old release has committed.
 *
 * @param copied the states whose values are copied
 */
record OldData(OldManifest manifest, OldStores stores, Lanes lanes, List<String> copied) {

  /** The sources, in an order that is the same for every deploy. */
  List<Source> sources() {
    String own = manifest.topology() + "#";
    List<Source> sources = new ArrayList<>();
    sources.add(new Scan(stores.home(), Table.STATE, own, this::stateTable));
    for (OldGeneration generation : generations()) {
      if (generation.isInFiles()) {
        sources.add(new OldFiles(generation, stores, lanes));
      } else if (!generation.store().isEmpty()) {
        sources.add(boundCells(generation));
      }
    }
    OldReceipts receipts = new OldReceipts(manifest.topology(), lanes);
    sources.add(
        new Scan(
            stores.home(),
            Table.RECEIPTS,
            own,
            (items, page) -> i -> receipts.read(items.get(i), page)));
    return sources;
  }

  OldChores chores() {
    return new OldChores(manifest, stores.home(), lanes, copied);
  }

  private List<OldGeneration> generations() {
    return manifest.live().values().stream().filter(one -> copied.contains(one.state())).toList();
  }

  private Source boundCells(OldGeneration generation) {
    ScannableStore store = stores.cells(generation);
    return new Scan(
        store,
        Table.STATE,
        generation.cells(manifest.topology()),
        (items, page) -> {
          OldValues values = new OldValues(manifest, generation, store, lanes);
          return i -> values.read(items, i, page);
        });
  }

  /** One scan finds everything in the state table. */
  private IntConsumer stateTable(List<Item> items, Page page) {
    OrderedStore table = stores.home();
    Map<String, OldValues> states = new HashMap<>();
    for (OldGeneration generation : generations()) {
      if (generation.store().isEmpty()) {
        states.put(generation.name(), new OldValues(manifest, generation, table, lanes));
      }
    }
    OldHistory history = new OldHistory(manifest, table, lanes, copied);
    OldLetters letters = new OldLetters(manifest.topology(), table, lanes, items);
    return index -> {
      Item item = items.get(index);
      if (!OldItems.type(item).equals(OldItems.CELL)) {
        return;
      }
      String[] words = item.key().partition().split("#", 4);
      switch (words[1]) {
        case "state" ->
            Optional.ofNullable(states.get(words[2]))
                .ifPresent(values -> values.read(items, index, page));
        case "history" -> history.read(items, index, page);
        case "dead" -> letters.read(item, page);
        case "outbox" -> new OldOutbox(lanes).read(item, page);
        default -> {
          // Lists of files and chores are read by their keys.
        }
      }
    };
  }
}
