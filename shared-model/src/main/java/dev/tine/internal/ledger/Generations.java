package dev.tine.internal.ledger;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Manifest.StateEntry;
import dev.tine.internal.store.Orders;
import dev.tine.internal.store.Stores;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells where a state's values are under one manifest. A rebuild fills a new <em>generation</em> of
 * a state, which is stored as if it were a state with another name, and then puts it in the place
 * of the <em>live</em> one.
 */
public final class Generations {
  private final Manifest manifest;
  private final Plan plan;
  private final Stores stores;
  private final Map<String, StateSpec<?, ?, ?>> specs = new HashMap<>();

  Generations(Manifest manifest, Plan plan, Stores stores) {
    this.manifest = manifest;
    this.plan = plan;
    this.stores = stores;
  }

  public Orders orders() {
    return manifest.orders();
  }

  /** The generation that readers see. It throws if this deploy cannot use it. */
  public <K, A, R> StateSpec<K, A, R> live(StateSpec<K, A, R> declared) {
    return declared.isGeneration()
            || (orders().histories().isEmpty() && !declared.placement().onlyIfNew())
        ? declared
        : stored(declared, orders().liveName(declared.name()));
  }

  /** The generation of a state that a rebuild is filling, if one is. */
  public <K, A, R> Optional<StateSpec<K, A, R>> filling(StateSpec<K, A, R> declared) {
    return orders()
        .filling()
        .filter(rebuild -> rebuild.target().equals(declared.name()))
        .map(rebuild -> stored(declared, rebuild.generation()));
  }

  /** [write-both-generations] The generations that a txid must write. */
  public <K, A, R> List<StateSpec<K, A, R>> written(StateSpec<K, A, R> declared) {
    Optional<StateSpec<K, A, R>> filling = filling(declared);
    if (filling.isEmpty()) {
      return List.of(live(declared));
    }
    return isOutdated(manifest, orders().liveName(declared.name()))
        ? List.of(filling.get())
        : List.of(live(declared), filling.get());
  }

  /** Why this deploy cannot use the live generation of a state, if it cannot. */
  public Optional<String> obstacle(StateSpec<?, ?, ?> declared) {
    return obstacle(declared, orders().liveName(declared.name()));
  }

  /** Whether a later manifest has the same generations in use, and has outdated none of them. */
  public boolean areLiveIn(Manifest later) {
    return later.orders().live().equals(orders().live())
        && plan.states().stream()
            .map(state -> orders().liveName(state.name()))
            .allMatch(name -> isOutdated(later, name) == isOutdated(manifest, name));
  }

  /** The states that are stored, but that this deploy does not declare. */
  public List<String> undeclared() {
    Set<String> names = new TreeSet<>();
    manifest.states().keySet().forEach(name -> names.add(Addresses.stateOf(name)));
    plan.states().forEach(state -> names.remove(state.name()));
    return List.copyOf(names);
  }

  /** Whether a generation has been left out of txids, so that nobody may read or write it. */
  public boolean isOutdated(String generation) {
    return isOutdated(manifest, generation);
  }

  /** Likewise of the live generation of a state. */
  public boolean isOutdated(StateSpec<?, ?, ?> declared) {
    return isOutdated(orders().liveName(declared.name()));
  }

  static boolean isOutdated(Manifest manifest, String name) {
    StateEntry entry = manifest.states().get(name);
    return entry != null && entry.traits().containsKey(Traits.OUTDATED);
  }

  @SuppressWarnings("unchecked") // A stored name belongs to one declared state.
  private <K, A, R> StateSpec<K, A, R> stored(StateSpec<K, A, R> declared, String name) {
    return (StateSpec<K, A, R>)
        specs.computeIfAbsent(
            name,
            same -> {
              Optional<String> obstacle = obstacle(declared, name);
              if (obstacle.isPresent()) {
                throw new TineException(Kind.CONFLICT, obstacle.get());
              }
              StateEntry entry = manifest.states().get(name);
              return entry == null ? declared : Traits.asStored(declared, name, entry.traits());
            });
  }

  private Optional<String> obstacle(StateSpec<?, ?, ?> declared, String name) {
    StateEntry entry = manifest.states().get(name);
    if (entry == null) {
      return Optional.empty();
    }
    String advice = " Run `tine rebuild %s` to its end.".formatted(declared.name());
    if (isOutdated(manifest, name)) {
      return Optional.of(
          "State '%s' has no values that are up to date.".formatted(declared.name()) + advice);
    }
    return Declarations.difference(declared, plan, stores, entry, Traits.of(declared, stores), true)
        .map(difference -> difference + advice);
  }
}
