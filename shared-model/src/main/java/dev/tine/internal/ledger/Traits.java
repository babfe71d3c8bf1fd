package dev.tine.internal.ledger;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.Placement;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Stores;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

  /** The epoch millisecond from which a generation has records, if a history was kept of all. */
  static final String SINCE = "since";

  /** Says that txids have left a generation out. */
  static final String OUTDATED = "outdated";

  /** Over how many partitions a state is spread, if it is. */
  static final String SPREAD = "spread";

  /** The traits that the engine adds to those that a deploy declares. */
  static final Set<String> UNDECLARED = Set.of(MARK, SINCE, OUTDATED);

  /** The format that each trait needs. A trait that is not listed comes from a later release. */
  private static final Map<String, Integer> FORMATS =
      Map.ofEntries(
          Map.entry("kind", 1),
          Map.entry("buckets", 1),
          Map.entry("aggregator", 1),
          Map.entry("key", 1),
          Map.entry("windows", 1),
          Map.entry("retention", 1),
          Map.entry(SPREAD, 2),
          Map.entry(STORE, 2),
          Map.entry(MARK, 2),
          Map.entry(SINCE, 2),
          Map.entry(OUTDATED, 2));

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
    if (state.placement() instanceof Placement.Spread spread) {
      traits.put(SPREAD, Integer.toString(spread.partitions()));
    }
    stores.kindOf(state.name()).ifPresent(kind -> traits.put(STORE, kind));
    return traits;
  }

  /**
   * The traits in which a deploy can follow what is stored until the state has been rebuilt: its
   * layout, and that it lies in the home store.
   */
  static Set<String> adoptable(StateSpec<?, ?, ?> state, Plan plan, Map<String, String> stored) {
    Set<String> names = new HashSet<>();
    if (!stored.containsKey(STORE)) {
      names.add(STORE);
    }
    if (!Guarantee.TRANSACTIONAL.label().equals(stored.get("kind"))
        || plan.streamsOf(state).stream()
            .allMatch(stream -> plan.stream(stream).kind() == Guarantee.TRANSACTIONAL)) {
      names.addAll(List.of("kind", "buckets", SPREAD));
    }
    return names;
  }

  /** A declared state as the generation with these traits is stored. */
  static <K, A, R> StateSpec<K, A, R> asStored(
      StateSpec<K, A, R> declared, String name, Map<String, String> stored) {
    int buckets = Integer.parseInt(requireNonNull(stored.get("buckets")));
    Guarantee kind =
        Arrays.stream(Guarantee.values())
            .filter(one -> one.label().equals(stored.get("kind")))
            .findFirst()
            .orElseThrow();
    Placement placement =
        buckets > 0 ? new Placement.InBuckets(buckets) : new Placement.PerKey(kind);
    if (stored.containsKey(SPREAD)) {
      placement = new Placement.Spread(Integer.parseInt(stored.get(SPREAD)), false);
    }
    return declared.storedAs(name, placement, !stored.containsKey(STORE));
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
