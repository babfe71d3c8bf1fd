package dev.tine.internal.ledger;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.MarkableStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Patience;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Stores;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends each item to its store: a bound state's cells to that state's store, and all else to the
 * home store.
 */
final class Router implements OrderedStore {
  private final OrderedStore home;
  private final Addresses addresses;
  private final Map<String, Backing> bound;

  /** By state, the view of its store for the mark that the manifest last had. */
  private final Map<String, Marked> marked;

  /**
   * The generations that lie in the home store, although the deploy binds their state elsewhere.
   */
  private final Set<String> atHome;

  private record Marked(String token, Store view) {}

  Router(Stores stores, Addresses addresses) {
    this(
        stores.home(),
        addresses,
        stores.bound(),
        new ConcurrentHashMap<>(),
        ConcurrentHashMap.newKeySet());
  }

  private Router(
      OrderedStore home,
      Addresses addresses,
      Map<String, Backing> bound,
      Map<String, Marked> marked,
      Set<String> atHome) {
    this.atHome = atHome;
    this.home = home;
    this.addresses = addresses;
    this.bound = bound;
    this.marked = marked;
  }

  /** Takes the marks from a manifest that has been read or written. */
  void learn(Manifest manifest) {
    if (bound.isEmpty()) {
      return;
    }
    marked.keySet().retainAll(manifest.states().keySet());
    manifest
        .states()
        .forEach(
            (state, entry) -> {
              String token = entry.traits().get(Traits.MARK);
              if (!entry.traits().containsKey(Traits.STORE)) {
                atHome.add(state);
              } else if (token != null
                  && backingOf(state) instanceof Backing.Cells cells
                  && cells.store() instanceof MarkableStore store) {
                marked.compute(
                    state,
                    (same, old) ->
                        old != null && old.token().equals(token)
                            ? old
                            : new Marked(
                                token, store.guarded(addresses.topology() + "/" + state, token)));
              }
            });
  }

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    if (bound.isEmpty()) {
      return home.get(keys);
    }
    Map<ItemKey, Item> found = new HashMap<>();
    byState(keys, key -> key)
        .forEach((state, some) -> storeOf(state).ifPresent(store -> found.putAll(store.get(some))));
    return found;
  }

  @Override
  public List<Put> put(List<Put> puts) {
    if (bound.isEmpty()) {
      return home.put(puts);
    }
    List<Put> refused = new ArrayList<>();
    byState(puts, put -> put.item().key())
        .forEach(
            (state, some) ->
                refused.addAll(storeOf(state).orElseThrow(() -> unmarked(state)).put(some)));
    return refused;
  }

  @Override
  public void delete(Collection<ItemKey> keys) {
    byState(keys, key -> key)
        .forEach((state, some) -> storeOf(state).ifPresent(store -> store.delete(some)));
  }

  @Override
  public Page query(
      Table table, String partition, String from, String to, @Nullable ItemKey after, int limit) {
    return page(partition, store -> store.query(table, partition, from, to, after, limit));
  }

  @Override
  public Page scan(Table table, String partitionPrefix, @Nullable ItemKey after, int limit) {
    return page(partitionPrefix, store -> store.scan(table, partitionPrefix, after, limit));
  }

  @Override
  public Sizes sizes() {
    return home.sizes();
  }

  @Override
  public Router with(Patience patience) {
    return new Router(home.with(patience), addresses, bound, marked, atHome);
  }

  boolean canList(String state) {
    return !(backingOf(state) instanceof Backing.Cells cells)
        || cells.store() instanceof OrderedStore;
  }

  /** Throws if a state's store cannot list its keys. */
  void requireOrdered(String state) {
    if (backingOf(state) instanceof Backing.Cells cells
        && !(cells.store() instanceof OrderedStore)) {
      throw new TineException(
          Kind.BAD_REQUEST,
          "State '%s' is in %s, which cannot list keys, so it has no ranges, top-N or exports. Name the keys, or keep the state in another store."
              .formatted(state, cells.kind()));
    }
  }

  private Page page(String partition, Function<OrderedStore, Page> read) {
    String state = boundStateAt(partition);
    requireOrdered(state);
    return storeOf(state)
        .map(store -> read.apply((OrderedStore) store))
        .orElse(new Page(List.of(), null));
  }

  private <T> Map<String, List<T>> byState(Collection<T> items, Function<T, ItemKey> key) {
    Map<String, List<T>> groups = new TreeMap<>();
    items.forEach(
        item ->
            groups
                .computeIfAbsent(
                    boundStateAt(key.apply(item).partition()), state -> new ArrayList<>())
                .add(item));
    return groups;
  }

  /** The bound state whose cells lie in a partition, or "" for the home store. */
  private String boundStateAt(String partition) {
    return addresses.stateAt(partition).filter(state -> backingOf(state) != null).orElse("");
  }

  private @Nullable Backing backingOf(String generation) {
    return atHome.contains(generation) ? null : bound.get(Addresses.stateOf(generation));
  }

  /**
   * The store of a state. There is none while a store that needs a mark has none, as it then has no
   * items.
   */
  private Optional<Store> storeOf(String state) {
    if (!(backingOf(state) instanceof Backing.Cells cells)) {
      return Optional.of(home);
    }
    if (!(cells.store() instanceof MarkableStore)) {
      return Optional.of(cells.store());
    }
    if (!marked.containsKey(state)) {
      // The manifest that was read with the heads may be older than they are. This one is not.
      ItemKey key = addresses.manifest();
      learn((Manifest) home.get(List.of(key)).getOrDefault(key, Manifest.absent(key)));
    }
    return Optional.ofNullable(marked.get(state)).map(Marked::view);
  }

  private static TineException unmarked(String state) {
    return new TineException(
        Kind.CONFLICT,
        "The manifest has lost its mark for the store of state '%s'. Restore the tables and that store, whole, to one time."
            .formatted(state));
  }
}
