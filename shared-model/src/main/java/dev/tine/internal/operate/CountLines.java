package dev.tine.internal.operate;

import dev.tine.internal.Rule;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.View;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.StateSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A line for all the keys of a state that differ only in one part, with how many they are. They
 * share a head, the parts before that one, and a tail, which is their window's bounds or nothing.
 */
record CountLines(
    View view, StateSpec<?, ?, ?> state, Generation live, Predicate<String> isDue, int part)
    implements Lines {
  private static final int PAGE_KEYS = 20_000;
  private static final int PAGE_LINES = 2_000;

  /**
   * A page may end within a head. The next then starts with the last key, and each tail's count so
   * far.
   */
  @Override
  public Page page(String start) {
    List<String> words = List.of(start.split(" ", -1));
    String last = words.get(0);
    Map<String, Long> counts = new TreeMap<>();
    for (int i = 1; i < words.size() && view.snapshot().keeps(Rule.COUNT_SPANS_PAGES); i += 2) {
      counts.put(words.get(i), Long.parseLong(words.get(i + 1)));
    }
    List<Line> lines = new ArrayList<>();
    Rows rows =
        view.snapshot().scan(Span.of(live.space(), "").after(last.isEmpty() ? "" : live.key(last)));
    for (int seen = 0; seen < PAGE_KEYS && lines.size() < PAGE_LINES; seen++) {
      Row row = rows.next();
      String key = row == null ? "" : Keys.text(row.key());
      if (!counts.isEmpty() && !key.startsWith(head(last))) {
        for (Map.Entry<String, Long> count : counts.entrySet()) {
          lines.add(line(last, count.getKey(), count.getValue()));
        }
        counts.clear();
      }
      if (row == null) {
        return new Page(lines, Optional.empty());
      }
      if (isDue.test(key) && isCounted(row)) {
        counts.merge(tail(key), 1L, Long::sum);
      }
      last = key;
    }
    StringBuilder next = new StringBuilder(last);
    counts.forEach((tail, count) -> next.append(' ').append(tail).append(' ').append(count));
    return new Page(lines, Optional.of(next.toString()));
  }

  @Override
  public List<String> gone(List<String> keys) {
    return keys.stream()
        .filter(key -> !fits(key) || !hasAny(head(key), key.substring(head(key).length())))
        .toList();
  }

  @Override
  public boolean fits(String key) {
    return KeyText.split(key).size() == state.keys().partNames().size() - 1;
  }

  private boolean hasAny(String head, String tail) {
    Rows rows = view.snapshot().scan(Span.of(live.space(), head));
    return rows.filter(row -> tail(Keys.text(row.key())).equals(tail) && isCounted(row)).next()
        != null;
  }

  /** A count whose records have all been cancelled stays, as 0. */
  private boolean isCounted(Row row) {
    return !state.canSubtract() || !Long.valueOf(0).equals(state.total(row.values()));
  }

  /** Takes any key with the line's head. */
  private Line line(String member, String tail, long count) {
    List<@Nullable String> shown = new ArrayList<>(state.keys().texts(member).subList(0, part));
    shown.addAll(KeyText.split(tail));
    return new Line(
        head(member) + tail, state.rules().subjectOf(member), shown, () -> count, false);
  }

  private String head(String key) {
    return key.substring(0, lengthOf(key, part));
  }

  private String tail(String key) {
    return key.substring(lengthOf(key, part + 1));
  }

  private static int lengthOf(String key, int parts) {
    int length = 0;
    for (int i = 0; i < parts; i++) {
      length += KeyText.firstLength(key.substring(length));
    }
    return length;
  }
}
