package dev.tine.meters.internal.billing;

import dev.tine.State;
import dev.tine.StateReads;
import dev.tine.Versions;
import dev.tine.Window;
import dev.tine.Windows;
import dev.tine.meters.Terms;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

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

  /** Its earliest version holds from the beginning. */
  Versions<Terms> of(StateReads reads, String subject) {
    Versions<Terms> given = reads.state(versions).get(subject);
    if (given == null) {
      return new Versions<>(List.of(new Versions.Version<>(Optional.empty(), DEFAULT)));
    }
    Terms first = given.versions().get(0).value();
    Instant zoneFrom =
        holdsFrom(
            reads, subject, zoneStarts, new Terms(first.zone(), DEFAULT.anchorDay(), Map.of()));
    Instant dayFrom =
        holdsFrom(
            reads, subject, dayStarts, new Terms(DEFAULT.zone(), first.anchorDay(), Map.of()));
    SortedSet<Instant> times = new TreeSet<>(List.of(Instant.MIN, zoneFrom, dayFrom));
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

  /** From when one field holds. It takes the default terms with that field's first value. */
  private static Instant holdsFrom(
      StateReads reads, String subject, State<String, Instant> starts, Terms first) {
    Instant start = first.equals(DEFAULT) ? null : reads.state(starts).get(subject);
    // A period that both have, as a winter month in London, does not tell by which it was issued.
    return start != null
            && reads.issuedPeriods(Billing.INVOICE, subject, start).stream()
                .anyMatch(period -> has(DEFAULT, period) && !has(first, period))
        ? start
        : Instant.MIN;
  }

  private static boolean has(Terms terms, Window period) {
    return terms.periods().containing(period.start()).contains(period);
  }
}
