package dev.tine.internal.layout;

import dev.tine.internal.files.FileCache;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.Placement;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Stores;

/** Picks each state's layout. This is the one place that knows them all. */
public final class Layouts {
  private final Addresses addresses;
  private final Stores stores;
  private final FileCache files;

  public Layouts(Addresses addresses, Stores stores) {
    this.addresses = addresses;
    this.stores = stores;
    this.files = new FileCache(stores.fileRules().cacheBytes());
  }

  public StateLayout of(StateSpec<?, ?, ?> state) {
    if (!state.isAtHome()
        && stores.bound().get(state.declaredName()) instanceof Backing.Files backing) {
      return new FileBacked(addresses, state, backing.files(), files, stores.fileRules());
    }
    if (state.placement() instanceof Placement.Spread spread) {
      return new Spread(addresses, state, spread.partitions());
    }
    return state.placement() instanceof Placement.InBuckets packed
        ? new Packed(addresses, state, packed.buckets())
        : new CellPerKey(addresses, state);
  }
}
