package dev.tine.internal.read;

import dev.tine.internal.Limits;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.Layout;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Pages of a state, for ranges and exports. Each key is on exactly one page. */
final class Pages implements Ranges.Visitor {
  private static final int BUCKETS_PER_PAGE = 64;

  /** Sorts after every lane's cell of the key that it follows, and before the next key. */
  private static final String AFTER = "~";

  private final Ranges ranges;
  private final StateSpec<?, ?, ?> state;
  private final Layout layout;
  private final StringJoiner items = new StringJoiner(",");
  private int count;
  private String lastKey = "";

  Pages(Ranges ranges) {
    this.ranges = ranges;
    this.state = ranges.state();
    this.layout = ranges.ledger().plan().layout();
  }

  /** A key as replies give it: its text, or a list of its parts' texts if it has several. */
  static Object shown(StateSpec<?, ?, ?> state, String key) {
    List<String> texts = state.keys().texts(key);
    return texts.size() == 1 ? texts.get(0) : texts;
  }

  @Override
  public boolean visit(String key, List<Value> shares) {
    items.add(Replies.object("key", shown(state, key), "value", state.result(shares)));
    lastKey = key;
    // A character is three bytes at most, and the next value may be large.
    return ++count < Limits.PAGE_KEYS && items.length() < Limits.REPLY_BYTES / 8;
  }

  String range(
      List<String> prefix, @Nullable String from, @Nullable String to, @Nullable Cursor cursor) {
    Ranges.Span whole = Ranges.Span.of(state.keys().prefix(prefix));
    String lower = from == null ? whole.from() : bound(prefix, from);
    if (cursor != null) {
      if (!cursor.first().equals(state.name()) || !cursor.second().startsWith(whole.from())) {
        throw Cursor.foreign(null);
      }
      lower = KeyText.bounded("The cursor", cursor.second()) + AFTER;
    }
    String upper = to == null ? whole.to() : bound(prefix, to);
    boolean ended = ranges.visit(new Ranges.Span(whole.first(), lower, upper), this);
    return reply(ended ? null : new Cursor(state.name(), lastKey));
  }

  String export(@Nullable Cursor cursor) {
    return reply(state.placement().isPacked() ? exportBuckets(cursor) : exportCells(cursor));
  }

  private @Nullable Cursor exportBuckets(@Nullable Cursor cursor) {
    int buckets = state.placement().buckets();
    if (cursor != null && !cursor.first().matches("[0-9]{1,9}")) {
      throw Cursor.foreign(null);
    }
    int first = cursor == null ? 0 : Integer.parseInt(cursor.first());
    int end = Math.min(buckets, first + BUCKETS_PER_PAGE);
    for (int bucket = first; bucket < end; bucket++) {
      String from = cursor != null && bucket == first ? cursor.second() : Layout.FIRST;
      if (!ranges.visitBucket(bucket, from, null, this)) {
        return new Cursor(Integer.toString(bucket), lastKey + AFTER);
      }
    }
    return end == buckets ? null : new Cursor(Integer.toString(end), Layout.FIRST);
  }

  private @Nullable Cursor exportCells(@Nullable Cursor cursor) {
    OrderedStore store = ranges.ledger().store();
    ItemKey after =
        cursor == null ? null : new ItemKey(Table.STATE, cursor.first(), cursor.second());
    OrderedStore.Page page =
        store.scan(Table.STATE, layout.cellsOf(state), after, Limits.PAGE_KEYS);
    List<Item> cells = new ArrayList<>(page.items());
    ItemKey next = page.next();
    if (next != null && !cells.isEmpty() && next.equals(cells.get(cells.size() - 1).key())) {
      // The page may have ended between two lanes of its last key.
      CellAddress last = CellAddress.of(next);
      cells.removeIf(cell -> CellAddress.of(cell.key()).equals(last));
      cells.addAll(store.get(ranges.inEveryLane(last)).values());
      next = last.end();
    }
    if (!ranges.visitCells(cells, this)) {
      next = layout.cell(state, lastKey).end();
    }
    return next == null ? null : new Cursor(next.partition(), next.sort());
  }

  private String bound(List<String> prefix, String nextPart) {
    List<String> parts = new ArrayList<>(prefix);
    parts.add(nextPart);
    return state.keys().prefix(parts);
  }

  private String reply(@Nullable Cursor next) {
    return Replies.page(items, next);
  }
}
