package dev.tine.internal.catalog;

import dev.tine.internal.keys.KeySpan;
import dev.tine.internal.keys.Selection;
import dev.tine.internal.log.Snapshot;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A topology's states as of one txid. Keys are encoded, as {@link KeyShape} does it.
 *
 * @param now the epoch millisecond by which windows are judged to have expired
 */
public record View(Plan plan, Snapshot snapshot, Layout layout, long now) {
  public Catalog catalog() {
    return layout.catalog();
  }

  /** For each key of a state, its stored values. */
  public List<List<Value>> get(StateSpec<?, ?, ?> state, List<String> keys) {
    return get(state, keys, snapshot::get);
  }

  /** For each key of a generation, its stored values, also if its window has expired. */
  public List<List<Value>> get(Generation generation, List<String> keys) {
    return valuesOf(generation, keys, snapshot::get);
  }

  /** The rows of a state's selected keys, in order. */
  public Rows scan(StateSpec<?, ?, ?> state, Selection keys) {
    return layout
        .live(state)
        .map(live -> snapshot.scan(span(live, keys)).filter(row -> isSelected(state, keys, row)))
        .orElse(Rows.NONE);
  }

  /** The span in the log of some keys of a generation. */
  public static Span span(Generation generation, Selection keys) {
    KeySpan span = keys.span();
    String to = span.to();
    return new Span(
        generation.key(span.from()),
        to == null ? Keys.past(generation.key("")) : generation.key(to));
  }

  /** Whether a row of that span is wanted, and has not expired. */
  public boolean isSelected(StateSpec<?, ?, ?> state, Selection keys, Row row) {
    String key = Keys.text(row.key());
    return keys.has(key) && now < state.keys().expires(key);
  }

  List<List<Value>> get(
      StateSpec<?, ?, ?> state, List<String> keys, Function<List<String>, Map<String, Row>> read) {
    Optional<Generation> live = layout.live(state);
    if (live.isEmpty() || keys.isEmpty()) {
      return Collections.nCopies(keys.size(), List.of());
    }
    List<List<Value>> values = valuesOf(live.get(), keys, read);
    for (int i = 0; i < keys.size(); i++) {
      if (now >= state.keys().expires(keys.get(i))) {
        values.set(i, List.of());
      }
    }
    return values;
  }

  static List<List<Value>> valuesOf(
      Generation generation, List<String> keys, Function<List<String>, Map<String, Row>> read) {
    List<String> stored = keys.stream().map(generation::key).toList();
    Map<String, Row> rows = read.apply(stored);
    List<List<Value>> values = new ArrayList<>(keys.size());
    for (String key : stored) {
      Row row = rows.get(key);
      values.add(row == null ? List.of() : row.values());
    }
    return values;
  }
}
