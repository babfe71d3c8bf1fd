package dev.tine.internal.read;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Manifest.StateEntry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Compares what a topology declares with what its manifest says is stored. */
public final class Declarations {
  private Declarations() {}

  /** Throws if this plan would misread, or mix other values into, what is stored. */
  static void check(Manifest manifest, Plan plan) {
    if (manifest.format() != Manifest.FORMAT) {
      throw new TineException(
          Kind.CONFLICT,
          "Topology '%s' is stored in format %s, and this release of Tine knows format %s. Upgrade Tine."
              .formatted(plan.name(), manifest.format(), Manifest.FORMAT));
    }
    for (StateSpec<?, ?, ?> state : plan.states()) {
      StateEntry stored = manifest.states().get(state.name());
      if (stored != null) {
        checkTraits(state, stored.traits());
        checkCodecs(state, stored.codecs());
      }
    }
  }

  /** The manifest that must be stored before this plan writes in so many lanes; maybe the same. */
  public static Manifest covering(Manifest manifest, Plan plan, int lanes) {
    Map<String, StateEntry> states = new TreeMap<>(manifest.states());
    for (StateSpec<?, ?, ?> state : plan.states()) {
      StateEntry stored = states.get(state.name());
      List<String> versions = state.codecNames();
      if (stored == null || !stored.codecs().containsKey(versions.size())) {
        Map<Integer, String> codecs = new TreeMap<>(stored == null ? Map.of() : stored.codecs());
        codecs.put(versions.size(), versions.get(versions.size() - 1));
        states.put(state.name(), new StateEntry(traits(state), codecs));
      }
    }
    if (lanes <= manifest.lanes() && states.equals(manifest.states())) {
      return manifest;
    }
    return new Manifest(
        manifest.key(),
        manifest.version() + 1,
        manifest.format(),
        Math.max(lanes, manifest.lanes()),
        states);
  }

  private static Map<String, String> traits(StateSpec<?, ?, ?> state) {
    WindowScheme windows = state.keys().windows();
    Duration retention = windows == null ? null : windows.retention();
    return new TreeMap<>(
        Map.of(
            "kind", state.placement().kind().label(),
            "buckets", Integer.toString(state.placement().buckets()),
            "aggregator", state.aggregator(),
            "key", state.keys().describe(),
            "windows", windows == null ? "none" : windows.cuts().describe(),
            "retention", retention == null ? "for ever" : retention.toString()));
  }

  private static void checkTraits(StateSpec<?, ?, ?> state, Map<String, String> stored) {
    traits(state)
        .forEach(
            (trait, declared) -> {
              if (!declared.equals(stored.get(trait))) {
                throw new TineException(
                    Kind.CONFLICT,
                    ("State '%s' is stored with %s '%s', but this deploy declares '%s'. Take the"
                            + " change back, or give the state a new name to start it afresh.")
                        .formatted(state.name(), trait, stored.get(trait), declared));
              }
            });
  }

  private static void checkCodecs(StateSpec<?, ?, ?> state, Map<Integer, String> stored) {
    List<String> declared = state.codecNames();
    stored.forEach(
        (version, name) -> {
          if (version > declared.size() || !declared.get(version - 1).equals(name)) {
            throw new TineException(
                Kind.CONFLICT,
                ("State '%s' has values from codec '%s' as version %s, but this deploy's versions"
                        + " are %s. Deploy that codec, or declare the new one as upgradedFrom it.")
                    .formatted(state.name(), name, version, declared));
          }
        });
  }
}
