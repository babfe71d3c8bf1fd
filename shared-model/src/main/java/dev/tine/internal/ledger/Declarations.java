package dev.tine.internal.ledger;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Manifest.StateEntry;
import dev.tine.internal.store.Stores;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Compares what a topology declares with what its manifest says is stored. */
final class Declarations {
  private Declarations() {}

  /** Throws if this plan would misread, or mix other values into, what is stored. */
  static void check(Manifest manifest, Plan plan, Stores stores) {
    if (manifest.format() < Manifest.FIRST_FORMAT || manifest.format() > Manifest.NEWEST_FORMAT) {
      throw new TineException(
          Kind.CONFLICT,
          "Topology '%s' is stored in format %s, and this release of Tine knows formats up to %s. Upgrade Tine."
              .formatted(plan.name(), manifest.format(), Manifest.NEWEST_FORMAT));
    }
    for (StateSpec<?, ?, ?> state : plan.states()) {
      StateEntry stored = manifest.states().get(state.name());
      if (stored != null) {
        checkTraits(state, stores, stored.traits());
        checkCodecs(state, stored.codecs());
      }
    }
  }

  /**
   * The manifest that must be stored before this plan writes in so many lanes, which may be the
   * same one. This is also the upgrade step: it raises the format if a new state needs that.
   *
   * @param marks marks the store of a new state that is bound to one, and returns the token
   */
  static Manifest covering(
      Manifest manifest, Plan plan, Stores stores, int lanes, UnaryOperator<String> marks) {
    Map<String, StateEntry> states = new TreeMap<>(manifest.states());
    for (StateSpec<?, ?, ?> state : plan.states()) {
      StateEntry stored = states.get(state.name());
      List<String> versions = state.codecNames();
      if (stored == null || !stored.codecs().containsKey(versions.size())) {
        Map<Integer, String> codecs = new TreeMap<>(stored == null ? Map.of() : stored.codecs());
        codecs.put(versions.size(), versions.get(versions.size() - 1));
        Map<String, String> traits = stored == null ? Traits.of(state, stores) : stored.traits();
        if (stored == null && traits.containsKey(Traits.STORE)) {
          traits.put(Traits.MARK, marks.apply(state.name()));
        }
        states.put(state.name(), new StateEntry(traits, codecs));
      }
    }
    if (lanes <= manifest.lanes() && states.equals(manifest.states())) {
      return manifest;
    }
    int format = manifest.format();
    for (StateEntry state : states.values()) {
      format = Math.max(format, Traits.format(state.traits()));
    }
    return new Manifest(
        manifest.key(), manifest.version() + 1, format, Math.max(lanes, manifest.lanes()), states);
  }

  /** A trait that only one side has differs too: the other side does not use that feature. */
  private static void checkTraits(
      StateSpec<?, ?, ?> state, Stores stores, Map<String, String> stored) {
    Map<String, String> declared = Traits.of(state, stores);
    Set<String> names = new TreeSet<>(declared.keySet());
    names.addAll(stored.keySet());
    names.remove(Traits.MARK);
    for (String trait : names) {
      if (!Objects.equals(declared.get(trait), stored.get(trait))) {
        throw new TineException(
            Kind.CONFLICT,
            ("State '%s' is stored with %s '%s', but this deploy declares '%s'. Take the"
                    + " change back, or give the state a new name to start it afresh.")
                .formatted(
                    state.name(),
                    trait,
                    stored.getOrDefault(trait, "default"),
                    declared.getOrDefault(trait, "default")));
      }
    }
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
