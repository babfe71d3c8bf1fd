package dev.tine.internal.keys;

import static java.time.temporal.TemporalAdjusters.previousOrSame;

import dev.tine.Window;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;

/** Windows that run from one local midnight to a later one, end to end. */
public sealed interface Periods extends Cuts {
  ZoneId zone();

  /** The first day of the period that holds a day. */
  LocalDate firstDay(LocalDate day);

  /** The first day of the period after the one that starts on this day. */
  LocalDate nextFirstDay(LocalDate first);

  /** The name of the period that starts on this day. */
  default String nameOf(LocalDate first) {
    return first.toString();
  }

  /** A day of the period that a name stands for. */
  default LocalDate dayOf(String name) {
    return LocalDate.parse(name);
  }

  @Override
  default List<Window> containing(Instant time) {
    LocalDate first = firstDay(LocalDate.ofInstant(time, zone()));
    Window window = startingOn(first);
    // Where clocks go back across midnight, the old date returns after the new period has begun.
    return List.of(time.isBefore(window.end()) ? window : startingOn(nextFirstDay(first)));
  }

  @Override
  default Window near(String name) {
    return startingOn(firstDay(dayOf(name)));
  }

  private Window startingOn(LocalDate first) {
    return new Window(
        nameOf(first),
        first.atStartOfDay(zone()).toInstant(),
        nextFirstDay(first).atStartOfDay(zone()).toInstant());
  }

  /** Calendar days. */
  record Days(ZoneId zone) implements Periods {
    @Override
    public LocalDate firstDay(LocalDate day) {
      return day;
    }

    @Override
    public LocalDate nextFirstDay(LocalDate first) {
      return first.plusDays(1);
    }

    @Override
    public String describe() {
      return "days in " + zone.normalized().getId();
    }
  }

  /** Calendar months. */
  record Months(ZoneId zone) implements Periods {
    @Override
    public LocalDate firstDay(LocalDate day) {
      return day.withDayOfMonth(1);
    }

    @Override
    public LocalDate nextFirstDay(LocalDate first) {
      return first.plusMonths(1);
    }

    @Override
    public String nameOf(LocalDate first) {
      return YearMonth.from(first).toString();
    }

    @Override
    public LocalDate dayOf(String name) {
      return YearMonth.parse(name).atDay(1);
    }

    @Override
    public String describe() {
      return "months in " + zone.normalized().getId();
    }
  }

  /** Weeks that start on a chosen day. */
  record Weeks(ZoneId zone, DayOfWeek start) implements Periods {
    @Override
    public LocalDate firstDay(LocalDate day) {
      return day.with(previousOrSame(start));
    }

    @Override
    public LocalDate nextFirstDay(LocalDate first) {
      return first.plusWeeks(1);
    }

    @Override
    public String describe() {
      return "weeks from " + start + " in " + zone.normalized().getId();
    }
  }

  /** Months that start on a chosen day, or on the last day of a month that is too short for it. */
  record AnchoredMonths(ZoneId zone, int anchorDay) implements Periods {
    public AnchoredMonths {
      if (anchorDay < 1 || anchorDay > 31) {
        throw new IllegalArgumentException("An anchor day is from 1 to 31, not " + anchorDay + ".");
      }
    }

    @Override
    public LocalDate firstDay(LocalDate day) {
      YearMonth month = YearMonth.from(day);
      return day.isBefore(anchorIn(month)) ? anchorIn(month.minusMonths(1)) : anchorIn(month);
    }

    @Override
    public LocalDate nextFirstDay(LocalDate first) {
      return anchorIn(YearMonth.from(first).plusMonths(1));
    }

    private LocalDate anchorIn(YearMonth month) {
      return month.atDay(Math.min(anchorDay, month.lengthOfMonth()));
    }

    @Override
    public String describe() {
      return "months from day " + anchorDay + " in " + zone.normalized().getId();
    }
  }

  /** Calendar quarters. */
  record Quarters(ZoneId zone) implements Periods {
    @Override
    public LocalDate firstDay(LocalDate day) {
      return day.with(IsoFields.DAY_OF_QUARTER, 1);
    }

    @Override
    public LocalDate nextFirstDay(LocalDate first) {
      return first.plusMonths(3);
    }

    @Override
    public String nameOf(LocalDate first) {
      return String.format(
          Locale.ROOT, "%04d-Q%d", first.getYear(), first.get(IsoFields.QUARTER_OF_YEAR));
    }

    @Override
    public LocalDate dayOf(String name) {
      if (!name.matches("[0-9]{4}-Q[1-4]")) {
        throw new DateTimeException("'" + name + "' is no quarter.");
      }
      return LocalDate.of(Integer.parseInt(name, 0, 4, 10), 3 * (name.charAt(6) - '0'), 1);
    }

    @Override
    public String describe() {
      return "quarters in " + zone.normalized().getId();
    }
  }

  /** Calendar years. */
  record Years(ZoneId zone) implements Periods {
    @Override
    public LocalDate firstDay(LocalDate day) {
      return day.withDayOfYear(1);
    }

    @Override
    public LocalDate nextFirstDay(LocalDate first) {
      return first.plusYears(1);
    }

    @Override
    public String nameOf(LocalDate first) {
      return String.format(Locale.ROOT, "%04d", first.getYear());
    }

    @Override
    public LocalDate dayOf(String name) {
      return LocalDate.parse(name + "-01-01");
    }

    @Override
    public String describe() {
      return "years in " + zone.normalized().getId();
    }
  }
}
