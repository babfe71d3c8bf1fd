package dev.tine.upgrade.internal;

import dev.tine.internal.log.Format;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The manifest of format 1 or 2. The upgrade raises its format, and leaves the rest of it as it is
 * until the old data has been deleted.
 *
 * @param generations by their stored names
 */
record OldManifest(
    String topology, Item item, SortedMap<String, OldGeneration> generations, Orders orders) {
  private static final String FORMAT = "format";

  /** The format that an upgrade has found. It is there for as long as any old data may be. */
  private static final String FROM = "from";

  /** The manifest, unless there is nothing of an earlier format. */
  static Optional<OldManifest> read(Store table, String topology) {
    ItemKey key = Format.key(topology);
    return in(Optional.ofNullable(table.get(List.of(key)).get(key)), topology);
  }

  /** Like {@link #read}, given the item of the format. */
  static Optional<OldManifest> in(Optional<Item> format, String topology) {
    return format
        .filter(item -> item.attributes().has(FROM) || isEarlier(item))
        .map(item -> ItemFormat.parse(item, in -> parse(topology, item)));
  }

  /** Whether earlier releases refuse it. */
  boolean isRaised() {
    return !isEarlier(item);
  }

  /** How many lanes have ever been used. */
  int lanes() {
    return item.attributes().count("lanes");
  }

  /** By the name of each state, the generation that readers saw. */
  SortedMap<String, OldGeneration> live() {
    SortedMap<String, OldGeneration> live = new TreeMap<>();
    for (OldGeneration generation : generations.values()) {
      String state = generation.state();
      if (orders.live().getOrDefault(state, state).equals(generation.name())) {
        live.put(state, generation);
      }
    }
    return live;
  }

  /**
   * Makes earlier releases refuse the tables, unless the manifest has changed since it was read.
   */
  void raise(Store table) {
    replace(
        table, copy().with(FROM, item.attributes().number(FORMAT)).with(FORMAT, Format.CURRENT));
  }

  Attributes copy() {
    return new Attributes(new LinkedHashMap<>(item.attributes().map()));
  }

  /** Leaves only what names the current format. */
  void forget(Store table) {
    replace(table, new Attributes().with(OldItems.TYPE, "manifest").with(FORMAT, Format.CURRENT));
  }

  /** The caller reads the manifest again, which tells whose write has landed. */
  void replace(Store table, Attributes next) {
    table.put(List.of(Store.Put.replacing(item, new Item(item.key(), item.version() + 1, next))));
  }

  private static boolean isEarlier(Item item) {
    long format = ItemFormat.parse(item, in -> in.number(FORMAT));
    return format >= 1 && format < Format.CURRENT;
  }

  private static OldManifest parse(String topology, Item item) {
    Attributes in = item.attributes();
    SortedMap<String, OldGeneration> generations = new TreeMap<>();
    for (String attribute : in.map().keySet()) {
      String[] words = attribute.split(":", -1);
      if (words.length == 3) {
        OldGeneration generation =
            generations.computeIfAbsent(
                words[1], name -> new OldGeneration(name, new TreeMap<>(), new TreeMap<>()));
        if (words[0].equals("codec")) {
          generation.codecs().put(Integer.valueOf(words[2]), in.text(attribute));
        } else {
          generation.traits().put(words[2], in.text(attribute));
        }
      }
    }
    return new OldManifest(topology, item, generations, Orders.read(in.bytes("orders")));
  }
}
