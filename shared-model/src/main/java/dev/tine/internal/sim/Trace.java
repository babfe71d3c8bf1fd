package dev.tine.internal.sim;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts the events of schedules, and tells each step to a listener if there is one. */
final class Trace {
  private final long[] counts = new long[Event.values().length];
  private final @Nullable Consumer<String> listener;

  Trace(@Nullable Consumer<String> listener) {
    this.listener = listener;
  }

  void note(Event event) {
    counts[event.ordinal()]++;
    say(() -> "  " + event);
  }

  void say(Supplier<String> line) {
    if (listener != null) {
      listener.accept(line.get());
    }
  }

  long count(Event event) {
    return counts[event.ordinal()];
  }

  void add(Trace other) {
    for (int i = 0; i < counts.length; i++) {
      counts[i] += other.counts[i];
    }
  }
}
