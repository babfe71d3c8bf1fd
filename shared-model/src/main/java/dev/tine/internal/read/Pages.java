package dev.tine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.Limits;
import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.View;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.keys.Selection;
import dev.tine.internal.log.Past;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.state.StateSpec;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The pages of a range or an export. A cursor names a generation and a txid, so that all pages of a
 * state in runs are of that one txid, whatever is committed meanwhile.
 */
record Pages<R>(View view, StateSpec<?, ?, R> state, Selection keys) {
  private static final Pattern AS_OF =
      Pattern.compile("([0-9]{1,9})@([0-9]{1,18})@(-?[0-9]{1,19})");

  /** Gives a page, and returns the cursor of the next, or null after the last. */
  @Nullable Cursor read(@Nullable Cursor cursor, Queries.Sink<R> sink) {
    Optional<Generation> live = view.layout().live(state);
    long txid = view.snapshot().txid();
    long closedBefore = view.catalog().closedBefore();
    Selection rest = keys;
    if (cursor != null) {
      Matcher asOf = AS_OF.matcher(cursor.first());
      if (!asOf.matches() || live.isEmpty()) {
        throw Cursor.foreign(null);
      }
      requireSame(live.get(), Integer.parseInt(asOf.group(1)));
      txid = Long.parseLong(asOf.group(2));
      closedBefore = Long.parseLong(asOf.group(3));
      rest = keys.after(new Cursor(state.name(), cursor.second()), state.name());
    }
    boolean oneTxid = live.isEmpty() || !live.get().hasCells();
    sink.begin(oneTxid ? OptionalLong.of(txid) : OptionalLong.empty(), closedBefore);
    if (live.isEmpty()) {
      return null;
    }
    Rows rows = oneTxid ? asOf(txid, live.get(), rest) : view.scan(state, rest);
    int count = 0;
    for (Row row = rows.next(); row != null; row = rows.next()) {
      String key = Keys.text(row.key());
      if (!add(key, row, sink) || ++count == Limits.PAGE_KEYS) {
        return new Cursor(live.get().id() + "@" + txid + "@" + closedBefore, key);
      }
    }
    return null;
  }

  private boolean add(String key, Row row, Queries.Sink<R> sink) {
    R value;
    try {
      value = requireNonNull(state.result(key, row.values()));
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.FAILED
          || !view.snapshot().keeps(Rule.KEY_FAILS_ALONE_IN_EXPORT)) {
        throw e;
      }
      return sink.addFailed(key, e);
    }
    return sink.add(key, value);
  }

  private Rows asOf(long txid, Generation live, Selection rest) {
    return view.snapshot()
        .scanAt(txid, View.span(live, rest))
        .orElseThrow(() -> Past.gone(txid))
        .filter(row -> view.isSelected(state, rest, row));
  }

  private void requireSame(Generation live, int generation) {
    if (generation == live.id()) {
      return;
    }
    boolean isOthers =
        view.catalog().states().values().stream()
            .anyMatch(other -> other.live().id() == generation);
    if (isOthers || generation > live.id()) {
      throw Cursor.foreign(null);
    }
    throw new TineException(
        TineException.Kind.CONFLICT,
        "State '%s' has been rebuilt since the first page. Start again.".formatted(state.name()));
  }
}
