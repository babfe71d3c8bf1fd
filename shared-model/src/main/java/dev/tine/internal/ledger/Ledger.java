package dev.tine.internal.ledger;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Manifest.StateEntry;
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
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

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

  /** Reads in one round trip, or in more if there are lanes or orders that {@code known} lacks. */
  public Reading read(Heads known, Collection<ItemKey> others) {
    Reading reading = readOnce(known, others);
    // [heads-after-orders] An order may say that certain txids have committed, such as those that
    // filled a new generation. Heads that were read with it may be older than that.
    for (Heads before = known; before.orders().version() != reading.heads().orders().version(); ) {
      before = reading.heads();
      reading = new Reading(readOnce(before, List.of()).heads(), reading.items());
    }
    return reading;
  }

  private Reading readOnce(Heads known, Collection<ItemKey> others) {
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
   * @return the heads under that manifest, or nothing if another writer has changed it meanwhile
   */
  public Optional<Heads> register(Heads known, int lanes, Writer writer) {
    Manifest next =
        Declarations.covering(known.manifest(), plan, stores, lanes, writer, marks(writer));
    if (next.version() == known.manifest().version()) {
      return Optional.of(known);
    }
    if (!replace(known.manifest(), next)) {
      return Optional.empty();
    }
    List<Head> heads = new ArrayList<>(known.all());
    headKeys(heads.size(), next.lanes()).forEach(key -> heads.add(Head.absent(key)));
    return Optional.of(new Heads(next, heads));
  }

  /** The manifest alone, as it is now. */
  public Manifest manifest() {
    ItemKey key = addresses().manifest();
    return (Manifest) store.get(List.of(key)).getOrDefault(key, Manifest.absent(key));
  }

  public Generations generations(Heads heads) {
    return new Generations(heads.manifest(), plan, stores);
  }

  /** The files of a generation, if it is in files and this deploy can reach them. */
  public Optional<FileStore> filesOf(Manifest manifest, String generation) {
    return canReach(manifest, generation)
            && storeOf(manifest, generation).isPresent()
            && stores.bound().get(Addresses.stateOf(generation)) instanceof Backing.Files files
        ? Optional.of(files.files())
        : Optional.empty();
  }

  /** Whether this deploy has the store in which a generation lies. */
  public boolean canReach(Manifest manifest, String generation) {
    Optional<String> stored = storeOf(manifest, generation);
    return stored.isEmpty() || stored.equals(stores.kindOf(Addresses.stateOf(generation)));
  }

  boolean replace(Manifest old, Manifest next) {
    boolean stored = store.put(List.of(Put.replacing(old, next))).isEmpty();
    if (stored) {
      store.learn(next);
    }
    return stored;
  }

  StateEntry entry(StateSpec<?, ?, ?> state, String name, long since, Writer writer) {
    return Declarations.entry(state, name, plan, stores, since, marks(writer));
  }

  /** The mark of a registered state that is bound to another store. */
  public String mark(Heads heads, String state) {
    return Traits.mark(heads.manifest(), state).orElseThrow();
  }

  public boolean canList(String generation) {
    return store.canList(generation);
  }

  /** Throws if a state's store cannot list its keys. */
  public void requireOrdered(String state) {
    store.requireOrdered(state);
  }

  /**
   * [undo-in-own-store] Tells which of an intent's cells a recovery must write, and throws unless
   * this deploy would look for them in the stores that hold them. Another deploy may have written
   * them, for a state that this one lacks or has not yet seen in the manifest. Cells of a
   * generation that is outdated or has been cleared are left as they are: nobody reads them, and
   * their store may be lost or no longer known.
   */
  public Predicate<ItemKey> cellsToRecover(List<ItemKey> cells) {
    Set<String> states = new TreeSet<>();
    cells.forEach(cell -> addresses().stateAt(cell.partition()).ifPresent(states::add));
    if (states.isEmpty()) {
      return cell -> true;
    }
    Manifest manifest = manifest();
    store.learn(manifest);
    states.removeIf(
        state -> !manifest.states().containsKey(state) || Generations.isOutdated(manifest, state));
    for (String state : states) {
      if (!canReach(manifest, state)) {
        throw new TineException(
            Kind.CONFLICT,
            ("An interrupted txid wrote to state '%s', whose store is '%s', and this deploy does not have the state"
                    + " there. Deploy it with that store until no lane in the status is open or sealed.")
                .formatted(state, storeOf(manifest, state).orElseThrow()));
      }
    }
    return cell -> addresses().stateAt(cell.partition()).map(states::contains).orElse(true);
  }

  private static Optional<String> storeOf(Manifest manifest, String generation) {
    return Optional.ofNullable(manifest.states().get(generation))
        .map(entry -> entry.traits().get(Traits.STORE));
  }

  private UnaryOperator<String> marks(Writer writer) {
    return generation -> {
      String token = writer.tokens().get();
      if (stores.bound().get(Addresses.stateOf(generation)) instanceof Backing.Cells cells
          && cells.store() instanceof MarkableStore markable) {
        markable.mark(plan.name() + "/" + generation, token);
      }
      return token;
    };
  }

  private List<ItemKey> headKeys(int from, int to) {
    List<ItemKey> keys = new ArrayList<>();
    for (int lane = from; lane < to; lane++) {
      keys.add(addresses().head(lane));
    }
    return keys;
  }
}
