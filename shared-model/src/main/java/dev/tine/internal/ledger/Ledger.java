package dev.tine.internal.ledger;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.MarkableStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Patience;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.Stores;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Reads the manifest and the heads, and refuses a deploy that would misread what is stored. */
public final class Ledger {
  private final Plan plan;
  private final Stores stores;
  private final Router store;

  /** Heads, and other items that were asked for. The two may have been read in either order. */
  public record Reading(Heads heads, Map<ItemKey, Item> items) {}

  public Ledger(Plan plan, Stores stores) {
    this(plan, stores, new Router(stores, plan.addresses()));
    // A misspelt name would leave its state in the home store, for good.
    stores.bound().keySet().forEach(plan::state);
  }

  private Ledger(Plan plan, Stores stores, Router store) {
    this.plan = plan;
    this.stores = stores;
    this.store = store;
  }

  public Plan plan() {
    return plan;
  }

  /** All the deploy's stores as one. Each item goes to the store that its key belongs in. */
  public OrderedStore store() {
    return store;
  }

  public Addresses addresses() {
    return plan.addresses();
  }

  /** This ledger, over a store that consults {@code patience} when it is throttled. */
  public Ledger with(Patience patience) {
    return new Ledger(plan, stores, store.with(patience));
  }

  /** Reads in one round trip, or in two if there are more lanes than {@code known} has. */
  public Reading read(Heads known, Collection<ItemKey> others) {
    ItemKey manifestKey = addresses().manifest();
    int expected = Math.max(1, known.count());
    List<ItemKey> keys = headKeys(0, expected);
    keys.add(manifestKey);
    keys.addAll(others);
    Map<ItemKey, Item> items = store.get(keys);
    Manifest manifest = (Manifest) items.getOrDefault(manifestKey, Manifest.absent(manifestKey));
    if (manifest.version() != known.manifest().version()) {
      Declarations.check(manifest, plan, stores);
      store.learn(manifest);
    }
    Map<ItemKey, Item> late =
        manifest.lanes() > expected ? store.get(headKeys(expected, manifest.lanes())) : Map.of();
    List<Head> heads = new ArrayList<>();
    for (ItemKey key : headKeys(0, manifest.lanes())) {
      heads.add((Head) late.getOrDefault(key, items.getOrDefault(key, Head.absent(key))));
    }
    return new Reading(new Heads(manifest, heads), items);
  }

  public Heads read(Heads known) {
    return read(known, List.of()).heads();
  }

  public Heads read() {
    return read(Heads.none(addresses()));
  }

  public Head head(int lane) {
    ItemKey key = addresses().head(lane);
    return (Head) store.get(List.of(key)).getOrDefault(key, Head.absent(key));
  }

  /**
   * Makes the manifest list this deploy's states and at least so many lanes. Readers learn both
   * from it, so this comes before any write to them.
   *
   * @param tokens gives a new random token each time
   * @return the heads under that manifest, or nothing if another writer has changed it meanwhile
   */
  public Optional<Heads> register(Heads known, int lanes, Supplier<String> tokens) {
    Manifest next =
        Declarations.covering(
            known.manifest(), plan, stores, lanes, state -> markStore(state, tokens.get()));
    if (next.version() == known.manifest().version()) {
      return Optional.of(known);
    }
    if (!store.put(List.of(Put.replacing(known.manifest(), next))).isEmpty()) {
      return Optional.empty();
    }
    store.learn(next);
    List<Head> heads = new ArrayList<>(known.all());
    headKeys(heads.size(), next.lanes()).forEach(key -> heads.add(Head.absent(key)));
    return Optional.of(new Heads(next, heads));
  }

  /** The mark of a registered state that is bound to another store. */
  public String mark(Heads heads, String state) {
    return Traits.mark(heads.manifest(), state).orElseThrow();
  }

  /** Throws if a state's store cannot list its keys. */
  public void requireOrdered(String state) {
    store.requireOrdered(state);
  }

  /**
   * [undo-in-own-store] Throws unless this deploy would look for these cells in the stores that
   * hold them. Another deploy may have written them, for a state that this one lacks or has not yet
   * seen in the manifest.
   */
  public void requireSameStores(List<ItemKey> cells) {
    Set<String> states = new TreeSet<>();
    cells.forEach(cell -> addresses().stateAt(cell.partition()).ifPresent(states::add));
    ItemKey key = addresses().manifest();
    if (states.isEmpty() || !(store.get(List.of(key)).get(key) instanceof Manifest manifest)) {
      return;
    }
    for (String state : states) {
      Optional<String> stored =
          Optional.ofNullable(manifest.states().get(state))
              .map(entry -> entry.traits().get(Traits.STORE));
      if (!stored.equals(stores.kindOf(state))) {
        throw new TineException(
            Kind.CONFLICT,
            ("An interrupted txid wrote to state '%s', whose store is '%s', and this deploy does not have the state"
                    + " there. Deploy it with that store until no lane in the status is open or sealed.")
                .formatted(state, stored.orElse("default")));
      }
    }
  }

  private String markStore(String state, String token) {
    if (stores.bound().get(state) instanceof Backing.Cells cells
        && cells.store() instanceof MarkableStore markable) {
      markable.mark(plan.name() + "/" + state, token);
    }
    return token;
  }

  private List<ItemKey> headKeys(int from, int to) {
    List<ItemKey> keys = new ArrayList<>();
    for (int lane = from; lane < to; lane++) {
      keys.add(addresses().head(lane));
    }
    return keys;
  }
}
