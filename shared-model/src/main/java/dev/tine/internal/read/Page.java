package dev.tine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.Limits;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.keys.Selection;
import dev.tine.internal.layout.StateLayout;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One page of a range or an export. Each key is on exactly one page. */
final class Page<R> implements StateLayout.KeyVisitor {
  private final StateSpec<?, ?, R> state;
  private final Queries.Rows<R> rows;
  private int count;
  private String lastKey = "";

  Page(StateSpec<?, ?, R> state, Queries.Rows<R> rows) {
    this.state = state;
    this.rows = rows;
  }

  @Override
  public boolean visit(String key, List<Value> shares) {
    lastKey = key;
    return rows.add(key, requireNonNull(state.result(shares))) && ++count < Limits.PAGE_KEYS;
  }

  @Nullable Cursor range(
      Snapshot snapshot, long now, Queries.Range range, @Nullable Cursor cursor) {
    Selection keys = Selection.of(state.keys(), range.prefix());
    keys = range.from() == null ? keys : keys.from(range.from());
    keys = range.to() == null ? keys : keys.to(range.to());
    keys = range.window() == null ? keys : keys.inWindow(range.window());
    keys = cursor == null ? keys : keys.after(cursor, state.name());
    boolean ended = snapshot.visit(state, keys, snapshot.listing(state, now), this);
    return ended ? null : new Cursor(state.name(), lastKey);
  }
}
