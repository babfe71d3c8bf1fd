package dev.tine.internal.sim;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts the events of schedules, and tells each step to a listener if there is one. */
final class Trace {
  private final Map<Event, Long> counts = new EnumMap<>(Event.class);
  private final @Nullable Consumer<String> listener;

  Trace(@Nullable Consumer<String> listener) {
    this.listener = listener;
  }

  void note(Event event) {
    counts.merge(event, 1L, Long::sum);
    say(() -> "  " + event);
  }

  void say(Supplier<String> line) {
    if (listener != null) {
      listener.accept(line.get());
    }
  }

  long count(Event event) {
    return counts.getOrDefault(event, 0L);
  }

  void add(Trace other) {
    other.counts.forEach((event, count) -> counts.merge(event, count, Long::sum));
  }
}
