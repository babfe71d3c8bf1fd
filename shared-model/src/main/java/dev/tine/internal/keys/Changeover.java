package dev.tine.internal.keys;

import dev.tine.Window;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One kind of windows up to the start of a window that bridges the two, and another from its end.
 */
public record Changeover(Cuts before, Window bridge, Cuts after) implements Cuts {
  /** Changes windows for others, from the first of their starts at or after a time. */
  public static Cuts of(Cuts before, Instant since, Cuts after) {
    Window running = only(before, since);
    Window planned = running.start().equals(since) ? running : only(before, running.end());
    if (before instanceof Changeover earlier && !earlier.bridge.start().isBefore(planned.start())) {
      // That change has not begun by then, so this one takes its place.
      return of(earlier.before, planned.start(), after);
    }
    Cuts last = before instanceof Changeover earlier ? earlier.after : before;
    if (last.describe().equals(after.describe())) {
      return before;
    }
    Instant start = planned.start();
    Window first = only(after, start);
    // A few hours of a month would be a period with an invoice and users of its own.
    boolean mostlyOver =
        Duration.between(first.start(), start).compareTo(Duration.between(start, first.end())) > 0;
    Instant end = mostlyOver ? only(after, first.end()).end() : first.end();
    return new Changeover(before, new Window(planned.name(), start, end), after);
  }

  /** Returns windows, unless an instant is in several of them. */
  public static Cuts requireTiling(Cuts cuts) {
    if (cuts instanceof Fixed fixed && fixed.size() != fixed.slide()) {
      throw new IllegalArgumentException("Periods may not overlap, as sliding windows do.");
    }
    return cuts;
  }

  private static Window only(Cuts cuts, Instant time) {
    return requireTiling(cuts).containing(time).get(0);
  }

  @Override
  public List<Window> containing(Instant time) {
    if (time.isBefore(bridge.start())) {
      return before.containing(time);
    }
    return time.isBefore(bridge.end()) ? List.of(bridge) : after.containing(time);
  }

  @Override
  public Window near(String name) {
    if (name.equals(bridge.name())) {
      return bridge;
    }
    return named(after, name)
        .filter(window -> !window.start().isBefore(bridge.end()))
        .or(() -> named(before, name).filter(window -> !window.end().isAfter(bridge.start())))
        .orElse(bridge);
  }

  private static Optional<Window> named(Cuts cuts, String name) {
    try {
      return Optional.of(cuts.near(name)).filter(window -> window.name().equals(name));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  @Override
  public String describe() {
    return "%s until %s, and %s from %s"
        .formatted(before.describe(), bridge.start(), after.describe(), bridge.end());
  }
}
