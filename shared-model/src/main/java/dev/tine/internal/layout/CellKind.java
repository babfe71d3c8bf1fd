package dev.tine.internal.layout;

import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.Value;
import org.jspecify.annotations.Nullable;

/**
 * What a layout's cells are like.
 *
 * @param state the state that they belong to
 * @param rule how they are written and read
 * @param slice how many of them to read in one call, which depends on how large they can be
 */
public record CellKind(String state, Guarantee rule, int slice) {
  private static final int NUMBER_SLICE = 10_000;

  /** Cells that each hold one value of a state. */
  static CellKind ofValues(StateSpec<?, ?, ?> state) {
    return new CellKind(
        state.name(),
        state.placement().kind(),
        state.hasSmallValues() ? NUMBER_SLICE : CellReader.LARGE_SLICE);
  }

  /**
   * [read-committed] A cell's value for a reader who knows that the cell's lane has committed at
   * least this txid. Only opaque cells keep a previous value.
   */
  public @Nullable Value committedValue(Cell cell, long committed) {
    boolean pending = cell.txid() > committed && rule == Guarantee.OPAQUE;
    return pending ? cell.prev() : cell.value();
  }
}
