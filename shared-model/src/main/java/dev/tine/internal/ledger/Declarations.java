package dev.tine.internal.ledger;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Manifest.StateEntry;
import dev.tine.internal.store.Orders;
import dev.tine.internal.store.Stores;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Compares what a topology declares with what its manifest says is stored. */
final class Declarations {
  private Declarations() {}

  /**
   * Throws if this plan would misread, or mix other values into, what is stored. A state that can
   * be rebuilt is judged only when it is used, so that the deploy can rebuild it.
   */
  static void check(Manifest manifest, Plan plan, Stores stores) {
    if (manifest.format() < Manifest.FIRST_FORMAT || manifest.format() > Manifest.NEWEST_FORMAT) {
      throw new TineException(
          Kind.CONFLICT,
          "Topology '%s' is stored in format %s, and this release of Tine knows formats up to %s. Upgrade Tine."
              .formatted(plan.name(), manifest.format(), Manifest.NEWEST_FORMAT));
    }
    Histories.check(manifest.orders(), plan);
    for (StateSpec<?, ?, ?> state : plan.states()) {
      StateEntry stored = manifest.states().get(manifest.orders().liveName(state.name()));
      if (stored != null
          && !(stored.traits().containsKey(Traits.SINCE) && plan.whyNotRebuilt(state).isEmpty())) {
        Map<String, String> declared = Traits.of(state, stores);
        Optional<String> difference = difference(state, plan, stores, stored, declared, false);
        if (difference.isPresent()) {
          throw new TineException(Kind.CONFLICT, difference.get());
        }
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
      Manifest manifest,
      Plan plan,
      Stores stores,
      int lanes,
      Writer writer,
      UnaryOperator<String> marks) {
    Map<String, StateEntry> states = new TreeMap<>(manifest.states());
    for (StateSpec<?, ?, ?> state : plan.states()) {
      String name = manifest.orders().liveName(state.name());
      StateEntry stored = states.get(name);
      states.put(
          name,
          stored == null
              ? entry(state, name, plan, stores, writer.now(), marks)
              : updated(stored, state, plan, stores));
    }
    Orders orders = Histories.covering(manifest, plan, writer);
    // The first release could not undo a write to a list of ids.
    boolean raise = manifest.format() == Manifest.FIRST_FORMAT && plan.groupsIds();
    if (!raise
        && lanes <= manifest.lanes()
        && states.equals(manifest.states())
        && (!plan.keepsHistory() || orders.equals(manifest.orders()))) {
      return manifest;
    }
    Manifest next = next(manifest, Math.max(lanes, manifest.lanes()), states, orders);
    return raise ? new Manifest(next.key(), next.version(), 2, next.lanes(), states, orders) : next;
  }

  /** The manifest that follows one, in the oldest format that can hold it. */
  static Manifest next(
      Manifest manifest, int lanes, Map<String, StateEntry> states, Orders orders) {
    int format = Math.max(manifest.format(), orders.isNone() ? Manifest.FIRST_FORMAT : 2);
    for (StateEntry state : states.values()) {
      format = Math.max(format, Traits.format(state.traits()));
    }
    return new Manifest(manifest.key(), manifest.version() + 1, format, lanes, states, orders);
  }

  /** The entry of a new generation, whose records are in the history from {@code since} on. */
  static StateEntry entry(
      StateSpec<?, ?, ?> state,
      String name,
      Plan plan,
      Stores stores,
      long since,
      UnaryOperator<String> marks) {
    Map<String, String> traits = Traits.of(state, stores);
    if (traits.containsKey(Traits.STORE)) {
      traits.put(Traits.MARK, marks.apply(name));
    }
    if (plan.keepsHistoryOf(state)) {
      traits.put(Traits.SINCE, Long.toString(since));
    }
    List<String> versions = state.codecNames();
    return new StateEntry(
        traits, new TreeMap<>(Map.of(versions.size(), versions.get(versions.size() - 1))));
  }

  /**
   * How a declaration differs from a stored entry. A trait that only one side has differs too: the
   * other side does not use that feature.
   *
   * @param asStored whether the deploy may keep to the stored layout, and to the home store
   */
  static Optional<String> difference(
      StateSpec<?, ?, ?> state,
      Plan plan,
      Stores stores,
      StateEntry stored,
      Map<String, String> declared,
      boolean asStored) {
    Set<String> names = new TreeSet<>(declared.keySet());
    names.addAll(stored.traits().keySet());
    names.removeAll(Traits.UNDECLARED);
    if (state.placement().onlyIfNew() && !stored.traits().containsKey(Traits.SPREAD)) {
      names.remove(Traits.SPREAD);
    }
    if (asStored) {
      names.removeAll(Traits.adoptable(state, plan, stored.traits()));
    }
    for (String trait : names) {
      if (!Objects.equals(declared.get(trait), stored.traits().get(trait))) {
        return Optional.of(
            ("State '%s' is stored with %s '%s', but this deploy declares '%s'."
                    + (asStored
                        ? ""
                        : " Take the change back, or give the state a new name to start it afresh."))
                .formatted(
                    state.name(),
                    trait,
                    stored.traits().getOrDefault(trait, "default"),
                    declared.getOrDefault(trait, "default")));
      }
    }
    return codecDifference(state, stored.codecs());
  }

  private static StateEntry updated(
      StateEntry stored, StateSpec<?, ?, ?> state, Plan plan, Stores stores) {
    List<String> versions = state.codecNames();
    boolean leavesGap = stored.traits().containsKey(Traits.SINCE) && !plan.keepsHistoryOf(state);
    if (!leavesGap && stored.codecs().containsKey(versions.size())) {
      return stored;
    }
    Map<String, String> traits = new TreeMap<>(stored.traits());
    if (leavesGap) {
      traits.remove(Traits.SINCE);
    }
    Map<Integer, String> codecs = new TreeMap<>(stored.codecs());
    if (difference(state, plan, stores, stored, Traits.of(state, stores), true).isEmpty()) {
      codecs.put(versions.size(), versions.get(versions.size() - 1));
    }
    return new StateEntry(traits, codecs);
  }

  private static Optional<String> codecDifference(
      StateSpec<?, ?, ?> state, Map<Integer, String> stored) {
    List<String> declared = state.codecNames();
    return stored.entrySet().stream()
        .filter(
            codec ->
                codec.getKey() > declared.size()
                    || !declared.get(codec.getKey() - 1).equals(codec.getValue()))
        .findFirst()
        .map(
            codec ->
                ("State '%s' has values from codec '%s' as version %s, but this deploy's versions"
                        + " are %s. Deploy that codec, or declare the new one as upgradedFrom it.")
                    .formatted(state.name(), codec.getValue(), codec.getKey(), declared));
  }
}
