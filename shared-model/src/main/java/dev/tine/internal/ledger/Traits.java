package dev.tine.internal.ledger;

import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Stores;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What may never change about a stored state, as names and texts for the manifest.
 *
 * <p>Format 1 has six traits, which every state stores. A later trait is stored only by the states
 * that use it, and needs a later format. Older releases then refuse the tables, where they would
 * otherwise overlook the trait and misread the state.
 */
final class Traits {
  /** The kind of store that a state is bound to. */
  static final String STORE = "store";

  /** A random token that ties the manifest to the data in that store. No deploy declares it. */
  static final String MARK = "mark";

  /** The format that each trait needs. A trait that is not listed comes from a later release. */
  private static final Map<String, Integer> FORMATS =
      Map.ofEntries(
          Map.entry("kind", 1),
          Map.entry("buckets", 1),
          Map.entry("aggregator", 1),
          Map.entry("key", 1),
          Map.entry("windows", 1),
          Map.entry("retention", 1),
          Map.entry(STORE, 2),
          Map.entry(MARK, 2));

  private Traits() {}

  static Map<String, String> of(StateSpec<?, ?, ?> state, Stores stores) {
    WindowScheme windows = state.keys().windows();
    Duration retention = windows == null ? null : windows.retention();
    Map<String, String> traits = new TreeMap<>();
    traits.put("kind", state.placement().kind().label());
    traits.put("buckets", Integer.toString(state.placement().buckets()));
    traits.put("aggregator", state.aggregator());
    traits.put("key", state.keys().describe());
    traits.put("windows", windows == null ? "none" : windows.cuts().describe());
    traits.put("retention", retention == null ? "for ever" : retention.toString());
    stores.kindOf(state.name()).ifPresent(kind -> traits.put(STORE, kind));
    return traits;
  }

  static Optional<String> mark(Manifest manifest, String state) {
    return Optional.ofNullable(manifest.states().get(state)).map(entry -> entry.traits().get(MARK));
  }

  /** The oldest format that can hold a state with these traits. */
  static int format(Map<String, String> traits) {
    return traits.keySet().stream()
        .mapToInt(trait -> FORMATS.getOrDefault(trait, Manifest.NEWEST_FORMAT))
        .max()
        .orElse(Manifest.FIRST_FORMAT);
  }
}
