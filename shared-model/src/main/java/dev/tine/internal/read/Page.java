package dev.tine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.Limits;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.layout.Cursor;
import dev.tine.internal.layout.Listing;
import dev.tine.internal.layout.Span;
import dev.tine.internal.layout.StateLayout;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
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
      StateLayout layout, Listing listing, Queries.Range range, @Nullable Cursor cursor) {
    Span whole = Span.of(state.keys().prefix(range.prefix()));
    String lower = range.from() == null ? whole.from() : bound(range.prefix(), range.from());
    if (cursor != null) {
      if (!cursor.first().equals(state.name()) || !cursor.second().startsWith(whole.from())) {
        throw Cursor.foreign(null);
      }
      lower = KeyText.bounded("The cursor", cursor.second()) + Span.AFTER;
    }
    String upper = range.to() == null ? whole.to() : bound(range.prefix(), range.to());
    boolean ended = layout.range(listing, new Span(whole.first(), lower, upper), this);
    return ended ? null : new Cursor(state.name(), lastKey);
  }

  private String bound(List<String> prefix, String nextPart) {
    List<String> parts = new ArrayList<>(prefix);
    parts.add(nextPart);
    return state.keys().prefix(parts);
  }
}
