package dev.tine.internal.http;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.json.Json;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.read.Queries;
import dev.tine.internal.state.StateSpec;
import java.util.Map;
import java.util.OptionalLong;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One page of a range or an export, as JSON text. */
final class RangeReply<R> implements Queries.Sink<R> {
  private final StateSpec<?, ?, R> state;
  private StringJoiner items = new StringJoiner(",");
  private OptionalLong txid = OptionalLong.empty();
  private long closedBefore;

  RangeReply(StateSpec<?, ?, R> state) {
    this.state = state;
  }

  String read(Queries queries, Queries.Range range, @Nullable Cursor cursor) {
    Cursor next = queries.range(state, range, cursor, this);
    return ReplyText.object(
        "items", new Json.Text("[" + items + "]"),
        "cursor", next == null ? null : next.encode(),
        "txid", txid.isPresent() ? txid.getAsLong() : null);
  }

  @Override
  public void begin(OptionalLong asOf, long closed) {
    items = new StringJoiner(",");
    txid = asOf;
    closedBefore = closed;
  }

  /** A row of a closed window says whether that is final, or takes late records. */
  @Override
  public boolean add(String key, R value) {
    Map<String, @Nullable Object> row =
        ReplyText.fields("key", state.keys().shown(key), "value", value);
    if (state.rules().endsBy(key, closedBefore)) {
      row.put(state.rules().acceptsLate() ? "closed" : "final", true);
    }
    return append(row);
  }

  @Override
  public boolean addFailed(String key, TineException failure) {
    return append(
        ReplyText.fields(
            "key", state.keys().shown(key), "value", null, "error", failure.getMessage()));
  }

  private boolean append(Map<String, @Nullable Object> row) {
    items.add(Json.write(row));
    // A character takes three bytes at most, and the next value may be large.
    return items.length() < Limits.REPLY_BYTES / 8;
  }
}
