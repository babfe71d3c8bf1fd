package dev.tine.internal.operate;

import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.View;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A line for each key of a state. */
record ValueLines(View view, StateSpec<?, ?, ?> state, Generation live, Predicate<String> isDue)
    implements Lines {
  @Override
  public Page page(String start) {
    int size = Issuing.pageSize(state);
    List<Row> rows = view.snapshot().scan(Span.of(live.space(), "").after(start)).take(size);
    List<Line> lines = new ArrayList<>();
    for (Row row : rows) {
      String key = Keys.text(row.key());
      if (isDue.test(key)) {
        lines.add(
            new Line(
                key,
                state.rules().subjectOf(key),
                state.keys().shown(key),
                () -> state.result(key, row.values()),
                false));
      }
    }
    return new Page(
        lines, rows.size() < size ? Optional.empty() : Optional.of(rows.get(size - 1).key()));
  }

  @Override
  public List<String> gone(List<String> keys) {
    List<List<Value>> values = view.get(live, keys);
    return IntStream.range(0, keys.size())
        .filter(i -> values.get(i).isEmpty())
        .mapToObj(keys::get)
        .toList();
  }

  @Override
  public boolean fits(String key) {
    return state.keys().fits(key);
  }
}
