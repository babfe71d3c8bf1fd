package dev.tine.internal.keys;

import dev.tine.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** Windows of so many seconds from each midnight in a zone. A day's last one ends with the day. */
public record PartsOfDays(long size, ZoneId zone) implements Cuts {
  private static final Duration DAY = Duration.ofDays(1);

  public static PartsOfDays of(Duration size, ZoneId zone) {
    long seconds = Fixed.of(size, size).size();
    if (size.compareTo(DAY) >= 0) {
      throw new IllegalArgumentException(
          "Windows from a zone's midnight are shorter than a day. Use days or weeks.");
    }
    return new PartsOfDays(seconds, zone);
  }

  @Override
  public List<Window> containing(Instant time) {
    Window day = new Periods.Days(zone).containing(time).get(0);
    Instant start =
        day.start().plusSeconds(Duration.between(day.start(), time).toSeconds() / size * size);
    Instant end = start.plusSeconds(size);
    return List.of(new Window(start.toString(), start, end.isAfter(day.end()) ? day.end() : end));
  }

  @Override
  public Window near(String name) {
    return containing(Instant.parse(name)).get(0);
  }

  @Override
  public String describe() {
    return size + " seconds from midnight in " + zone.normalized().getId();
  }
}
