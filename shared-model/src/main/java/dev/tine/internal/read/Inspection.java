package dev.tine.internal.read;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.View;
import dev.tine.internal.log.Cell;
import dev.tine.internal.runs.Change;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A key as an operator sees it.
 *
 * @param txid the txid as of which it is shown
 * @param failure why its value cannot be worked out, or ""
 * @param cell its cell as it is stored now, if its state has cells and it has one
 * @param changes its changes in runs and in the tail that are not in that cell, oldest first
 */
public record Inspection<R>(
    long txid,
    @Nullable R value,
    String failure,
    Optional<InCell<R>> cell,
    List<Changed<R>> changes) {
  /** What a cell holds, and held before. */
  public record InCell<R>(long txid, @Nullable R value, long prevTxid, @Nullable R prev) {}

  /** A change, with the result that its value would have by itself. */
  public record Changed<R>(long txid, Change.Kind kind, @Nullable R value) {}

  static <R> Inspection<R> of(View view, StateSpec<?, ?, R> state, String key) {
    long txid = view.snapshot().txid();
    Optional<String> stored = view.layout().live(state).map(live -> live.key(key));
    Optional<Cell> cell = stored.flatMap(view.snapshot()::cell);
    List<Changed<R>> changes =
        stored.map(view.snapshot()::changesOf).orElse(List.of()).stream()
            .filter(change -> change.txid() > cell.map(Cell::txid).orElse(0L))
            .map(
                change ->
                    new Changed<>(
                        change.txid(), change.kind(), resultOf(state, key, change.value())))
            .toList();
    Optional<InCell<R>> shown =
        cell.map(
            one ->
                new InCell<>(
                    one.txid(),
                    resultOf(state, key, one.value()),
                    one.prevTxid(),
                    resultOf(state, key, one.prev())));
    try {
      return new Inspection<>(
          txid, state.result(key, view.get(state, List.of(key)).get(0)), "", shown, changes);
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.FAILED) {
        throw e;
      }
      return new Inspection<>(txid, null, String.valueOf(e.getMessage()), shown, changes);
    }
  }

  private static <R> @Nullable R resultOf(
      StateSpec<?, ?, R> state, String key, @Nullable Value value) {
    return value == null ? null : state.result(key, List.of(value));
  }
}
