package dev.tine.internal.layout;

import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.Placement;
import dev.tine.internal.state.StateSpec;

/** Picks each state's layout. This is the one place that knows them all. */
public record Layouts(Addresses addresses) {
  public StateLayout of(StateSpec<?, ?, ?> state) {
    return state.placement() instanceof Placement.InBuckets packed
        ? new Packed(addresses, state, packed.buckets())
        : new CellPerKey(addresses, state);
  }
}
