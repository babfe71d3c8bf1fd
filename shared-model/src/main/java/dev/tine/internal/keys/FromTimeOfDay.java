package dev.tine.internal.keys;

import dev.tine.Window;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;

/** Calendar periods that start at a local time of their first day, and keep their names. */
public record FromTimeOfDay(Periods periods, LocalTime time) implements Cuts {
  public static Cuts of(Cuts cuts, LocalTime time) {
    if (!(cuts instanceof Periods periods) || !time.withNano(0).equals(time)) {
      throw new IllegalArgumentException(
          "Days, weeks, months, quarters and years can be given one time of day, in whole seconds.");
    }
    return time.equals(LocalTime.MIDNIGHT) ? periods : new FromTimeOfDay(periods, time);
  }

  @Override
  public List<Window> containing(Instant instant) {
    // A change of the clocks moves a start by a day at most.
    LocalDate first = periods.firstDay(LocalDate.ofInstant(instant, periods.zone()).minusDays(2));
    while (!instant.isBefore(startOf(periods.nextFirstDay(first)))) {
      first = periods.nextFirstDay(first);
    }
    return List.of(startingOn(first));
  }

  @Override
  public Window near(String name) {
    return startingOn(periods.firstDay(periods.dayOf(name)));
  }

  private Window startingOn(LocalDate first) {
    return new Window(periods.nameOf(first), startOf(first), startOf(periods.nextFirstDay(first)));
  }

  private Instant startOf(LocalDate day) {
    return day.atTime(time).atZone(periods.zone()).toInstant();
  }

  @Override
  public String describe() {
    return periods.describe() + " at " + time;
  }
}
