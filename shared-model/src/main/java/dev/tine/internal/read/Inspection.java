package dev.tine.internal.read;

import dev.tine.internal.state.Bucket;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.Layout;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows a key's cells as they are stored, for an operator. */
record Inspection(Ranges ranges) {
  String of(String key) {
    StateSpec<?, ?, ?> state = ranges.state();
    Layout layout = ranges.ledger().plan().layout();
    List<Map<String, @Nullable Object>> cells = new ArrayList<>();
    if (state.placement().isPacked()) {
      CellAddress bucket = layout.bucket(state, state.placement().bucketOf(key));
      show(bucket, stored -> Optional.ofNullable(new Bucket(stored).values().get(key)), cells);
    }
    show(layout.cell(state, key), Optional::of, cells);

    List<Value> committed = new ArrayList<>();
    ranges.visitAll(key, (same, shares) -> committed.addAll(shares));
    return Replies.object(
        "state", state.name(),
        "key", Pages.shown(state, key),
        "value", state.result(committed),
        "cells", cells);
  }

  private void show(
      CellAddress address,
      Function<Value, Optional<Value>> share,
      List<Map<String, @Nullable Object>> out) {
    List<ItemKey> keys = ranges.inEveryLane(address);
    Map<ItemKey, Item> found = ranges.ledger().store().get(keys);
    for (int lane = 0; lane < keys.size(); lane++) {
      if (found.get(keys.get(lane)) instanceof Cell cell) {
        out.add(
            Replies.fields(
                "lane", lane,
                "value", result(cell.value(), share),
                "txid", cell.txid(),
                "prev", result(cell.prev(), share),
                "prevTxid", cell.prevTxid(),
                "epoch", cell.epoch(),
                "committed", cell.txid() <= ranges.lanes().committed(lane)));
      }
    }
  }

  private @Nullable Object result(@Nullable Value stored, Function<Value, Optional<Value>> share) {
    return ranges.state().result(Optional.ofNullable(stored).flatMap(share).stream().toList());
  }
}
