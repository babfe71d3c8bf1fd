package dev.tine.meters.internal.billing;

import dev.tine.State;
import dev.tine.StateReads;
import dev.tine.Versions;
import dev.tine.Window;
import dev.tine.Windows;
import dev.tine.meters.Terms;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * The terms by which each subject is billed. A customer's first zone and anchor day hold from the
 * beginning, so that they may come after the first events. But where the subject has been invoiced
 * without one, it is a change like a later one, and what has been issued stays.
 *
 * @param versions every version of each customer's terms
 * @param zoneStarts the earliest {@code since}, or else arrival, of a record that gives a zone
 * @param dayStarts likewise for an anchor day
 */
public record Contracts(
    State<String, Versions<Terms>> versions,
    State<String, Instant> zoneStarts,
    State<String, Instant> dayStarts) {
  private static final Terms DEFAULT = Terms.DEFAULT;

  /** Longer than a running period and the one that bridges from it to new terms. */
  private static final Duration CHANGEOVER = Duration.ofDays(95);

  /** Its earliest version holds from the beginning. */
  Versions<Terms> of(StateReads reads, String subject) {
    Versions<Terms> given = reads.state(versions).get(subject);
    if (given == null) {
      return new Versions<>(List.of(new Versions.Version<>(Optional.empty(), DEFAULT)));
    }
    Terms first = given.versions().get(0).value();
    Terms zone = new Terms(first.zone(), DEFAULT.anchorDay(), Map.of());
    Terms day = new Terms(DEFAULT.zone(), first.anchorDay(), Map.of());
    Instant zoneStart = startOf(reads, subject, zoneStarts, zone);
    Instant dayStart = startOf(reads, subject, dayStarts, day);
    // Later records may have brought the default back, so what is issued after a start tells less.
    Predicate<Window> wouldMove =
        period ->
            !has(given.periods(Terms::periods), period)
                && has(holding(given, zoneStart, dayStart).periods(Terms::periods), period);
    return holding(
        given,
        holdsFrom(reads, subject, zone, zoneStart, wouldMove),
        holdsFrom(reads, subject, day, dayStart, wouldMove));
  }

  /** Some terms, with the default for the zone and for the anchor day until a time each. */
  private static Versions<Terms> holding(Versions<Terms> given, Instant zoneFrom, Instant dayFrom) {
    NavigableSet<Instant> times = new TreeSet<>(List.of(Instant.MIN, zoneFrom, dayFrom));
    given.versions().forEach(version -> version.since().ifPresent(times::add));
    List<Versions.Version<Terms>> all = new ArrayList<>();
    for (Instant time : times) {
      Terms own = Objects.requireNonNull(given.at(time));
      all.add(
          new Versions.Version<>(
              Optional.of(time).filter(Instant.MIN::isBefore),
              new Terms(
                  (time.isBefore(zoneFrom) ? DEFAULT : own).zone(),
                  (time.isBefore(dayFrom) ? DEFAULT : own).anchorDay(),
                  own.limits())));
    }
    return new Versions<>(all);
  }

  Windows periodsOf(StateReads reads, String subject) {
    return of(reads, subject).periods(Terms::periods);
  }

  /** Takes the default terms with one field's first value. The default itself has always held. */
  private static Instant startOf(
      StateReads reads, String subject, State<String, Instant> starts, Terms first) {
    Instant start = first.equals(DEFAULT) ? null : reads.state(starts).get(subject);
    return start == null ? Instant.MIN : start;
  }

  /**
   * From when that field holds.
   *
   * @param wouldMove tells the periods after its start that stay only if it holds from there
   */
  private static Instant holdsFrom(
      StateReads reads, String subject, Terms first, Instant start, Predicate<Window> wouldMove) {
    // A period that both have, as a winter month in London, does not tell by which it was issued.
    return start.isAfter(Instant.MIN)
            && reads.issuedPeriods(Billing.INVOICE, subject, start.plus(CHANGEOVER)).stream()
                .filter(period -> has(DEFAULT.periods(), period) && !has(first.periods(), period))
                .anyMatch(period -> period.start().isBefore(start) || wouldMove.test(period))
        ? start
        : Instant.MIN;
  }

  private static boolean has(Windows periods, Window period) {
    return periods.containing(period.start()).contains(period);
  }
}
