package dev.tine.internal.read;

import dev.tine.internal.layout.StateLayout;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key as an operator sees it.
 *
 * @param value its committed value over all lanes
 */
public record Inspection<R>(@Nullable R value, List<Share<R>> shares) {
  /** What one cell holds of the key, before and after the cell's txid. */
  public record Share<R>(
      int lane, Cell cell, @Nullable R value, @Nullable R prev, boolean committed) {}

  static <R> Inspection<R> of(
      StateSpec<?, ?, R> state,
      List<Value> committed,
      List<StateLayout.StoredShare> stored,
      Heads heads) {
    List<Share<R>> shares = new ArrayList<>();
    for (StateLayout.StoredShare share : stored) {
      int lane = CellAddress.laneOf(share.cell().key());
      shares.add(
          new Share<>(
              lane,
              share.cell(),
              resultOf(state, share.value()),
              resultOf(state, share.prev()),
              share.cell().txid() <= heads.committed(lane)));
    }

    return new Inspection<>(state.result(committed), shares);
  }

  private static <R> @Nullable R resultOf(StateSpec<?, ?, R> state, @Nullable Value share) {
    return share == null ? null : state.result(List.of(share));
  }
}
