package dev.tine.internal.ledger;

import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Manifest.StateEntry;
import dev.tine.internal.store.Orders;
import java.util.Map;
import java.util.TreeMap;

/** Works out the manifest that follows another, for a step of an operation. */
public final class Amendment {
  private final Ledger ledger;
  private final Manifest before;
  private final Map<String, StateEntry> states;
  private Orders orders;

  public Amendment(Ledger ledger, Manifest before) {
    this.ledger = ledger;
    this.before = before;
    this.states = new TreeMap<>(before.states());
    this.orders = before.orders();
  }

  public Orders orders() {
    return orders;
  }

  public void set(Orders next) {
    orders = next;
  }

  /** Adds an empty generation of a state, as this deploy declares it. */
  public void addGeneration(StateSpec<?, ?, ?> state, String name, Writer writer) {
    long since = Histories.start(orders, ledger.plan(), state, writer.now());
    states.put(name, ledger.entry(state, name, since, writer));
  }

  /** Says that txids no longer write a generation, so that nobody reads it. */
  public void outdate(String name) {
    states.computeIfPresent(
        name,
        (same, entry) -> {
          Map<String, String> traits = new TreeMap<>(entry.traits());
          traits.put(Traits.OUTDATED, "true");
          return new StateEntry(traits, entry.codecs());
        });
  }

  public void removeGeneration(String name) {
    states.remove(name);
  }

  /** Stores the new manifest, and returns false if another writer has changed it meanwhile. */
  public boolean store() {
    return ledger.replace(before, Declarations.next(before, before.lanes(), states, orders));
  }
}
