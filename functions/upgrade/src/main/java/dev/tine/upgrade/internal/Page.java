package dev.tine.upgrade.internal;

import dev.tine.internal.catalog.Amendment;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Layout;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The facts that one txid copies, and what they add to the catalog. */
final class Page {
  /** A page ends once it weighs this much, so that it fits a small heap many times over. */
  private static final long FULL_BYTES = 2 << 20;

  private static final long BYTES_AROUND_FACT = 200;

  final Amendment catalog;
  final long now;
  private final Plan plan;
  private final Layout layout;
  private final Orders orders;
  private final List<Fact> facts = new ArrayList<>();
  private long bytes;

  Page(Plan plan, Layout layout, Orders orders, long now) {
    this.plan = plan;
    this.layout = layout;
    this.orders = orders;
    this.now = now;
    this.catalog = new Amendment(layout.catalog());
  }

  List<Fact> facts() {
    return facts;
  }

  boolean isFull() {
    return bytes >= FULL_BYTES;
  }

  void add(Fact fact) {
    facts.add(fact);
    bytes += BYTES_AROUND_FACT + fact.bytes();
  }

  /** Adds one of Tine's own values, unless that has expired. */
  void add(String key, Value value, long expires) {
    if (!OldItems.hasExpired(expires, now)) {
      add(new Fact.Plain(key, value, expires));
    }
  }

  /** Adds an encoded key of a state, unless a store may have deleted some of its shares. */
  void addTotal(String name, String key, List<Value> shares) {
    Generation live = generation(name);
    Optional<StateSpec<?, ?, ?>> state = declared(name);
    if (shares.isEmpty()
        || state.filter(one -> OldItems.hasExpired(one.deletableAt(key), now)).isPresent()) {
      return;
    }
    add(new Fact.Total(live.key(key), shares, state));
    if (live.hasCells() && orders.isUntested(name) && state.filter(plan::isWatched).isPresent()) {
      add(Keys.of(live.watched(), key), Value.binary(new byte[0]), Item.NEVER);
    }
  }

  Generation generation(String state) {
    return layout.catalog().state(state).live();
  }

  /** A state, if this deploy declares it as it is stored. */
  Optional<StateSpec<?, ?, ?>> declared(String name) {
    return plan.findState(name)
        .filter(state -> layout.catalog().states().containsKey(name))
        .filter(state -> layout.obstacle(state, generation(name)).isEmpty());
  }

  Plan plan() {
    return plan;
  }
}
