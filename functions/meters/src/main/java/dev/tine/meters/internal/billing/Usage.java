package dev.tine.meters.internal.billing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.Keyed;
import dev.tine.State;
import dev.tine.StateReads;
import dev.tine.Windowed;
import dev.tine.meters.Meter;
import dev.tine.meters.MeterStates;
import dev.tine.meters.Series;
import dev.tine.meters.Total;
import dev.tine.meters.Unread;
import dev.tine.meters.internal.usage.Tally;
import dev.tine.meters.internal.usage.UsageReader;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Reads what subjects have used between two midnights of any zone, from the states alone. Before
 * 1980 a few zones had odd offsets, and a quarter of an hour then counts where it starts.
 */
final class Usage {
  private final StateReads reads;
  private long keysRead;

  Usage(StateReads reads) {
    this.reads = reads;
  }

  StateReads reads() {
    return reads;
  }

  long keysRead() {
    return keysRead;
  }

  /** By {@link Series#group}, the groups that have any usage. */
  Map<String, Tally> of(MeterStates states, String subject, Instant from, Instant to) {
    Meter meter = states.meter();
    Map<String, Tally> groups = new TreeMap<>();
    BiConsumer<Series, Total> add =
        (series, total) -> {
          if (total.count() != 0) {
            groups.computeIfAbsent(series.group(), group -> new Tally(meter)).add(series, total);
          }
        };
    if (states instanceof MeterStates.Totalled totals) {
      Instant lastDay = to.truncatedTo(ChronoUnit.DAYS);
      Instant firstDay = from.minusNanos(1).truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1));
      if (firstDay.isBefore(lastDay)) {
        visit(totals.quarterHours(), subject, from, firstDay, add);
        visit(totals.days(), subject, firstDay, lastDay, add);
        visit(totals.quarterHours(), subject, lastDay, to, add);
      } else {
        visit(totals.quarterHours(), subject, from, to, add);
      }
    } else if (states instanceof MeterStates.Level level && from.isBefore(to)) {
      for (Keyed<Series, Instant> series : reads.state(level.series()).range(subject)) {
        keysRead++;
        Total held =
            UsageReader.secondsOf(reads.gauge(level.levels()).over(series.key(), from, to));
        if (held.value().signum() != 0) {
          add.accept(series.key(), held);
        }
      }
    }
    return groups;
  }

  /** By reason, how many of a subject's events a meter could not read. */
  Map<String, Long> unread(MeterStates states, String subject, Instant from, Instant to) {
    Map<String, Long> reasons = new TreeMap<>();
    visit(
        states.unread(),
        subject,
        from,
        to,
        (Unread key, Long events) -> reasons.merge(key.reason(), events, Long::sum));
    reasons.values().removeIf(events -> events == 0);
    return reasons;
  }

  private <K, V> void visit(
      State<Windowed<K>, V> state,
      String subject,
      Instant from,
      Instant to,
      BiConsumer<K, V> visitor) {
    if (!from.isBefore(to)) {
      return;
    }
    reads
        .state(state)
        .select(subject)
        .from(from)
        .to(to)
        .forEach(
            row -> {
              keysRead++;
              visitor.accept(row.key().key(), row.value());
            });
  }

  /** The first subject after one of which any of some meters has had an event. */
  Optional<String> subjectAfter(List<MeterStates> meters, String subject) {
    List<String> next = new ArrayList<>();
    for (MeterStates states : meters) {
      firstAfter(states.unread(), subject).forEach(key -> next.add(key.key().subject()));
      if (states instanceof MeterStates.Totalled totals) {
        firstAfter(totals.days(), subject).forEach(key -> next.add(key.key().subject()));
      } else if (states instanceof MeterStates.Level level) {
        firstAfter(level.series(), subject).forEach(key -> next.add(key.subject()));
      }
    }
    // Keys are in the order of their bytes.
    return next.stream()
        .min(Comparator.comparing(one -> one.getBytes(UTF_8), Arrays::compareUnsigned));
  }

  private <K, V> List<K> firstAfter(State<K, V> state, String subject) {
    return reads.state(state).select().from(subject + '\0').page(1, null).items().stream()
        .map(Keyed::key)
        .toList();
  }
}
