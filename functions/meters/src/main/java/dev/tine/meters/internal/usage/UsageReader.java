package dev.tine.meters.internal.usage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.CloudEvent;
import dev.tine.Gauge;
import dev.tine.Keyed;
import dev.tine.RouteReads;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.StateReads;
import dev.tine.Windowed;
import dev.tine.meters.MeterStates;
import dev.tine.meters.Series;
import dev.tine.meters.Total;
import dev.tine.meters.Unread;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/** Reads meters as of one txid. What it cannot give exactly, it {@linkplain Refused refuses}. */
public final class UsageReader {
  /** A level has at most 38 places, and a time in seconds has 9. */
  private static final int EXACT_PLACES = 47;

  private final RouteReads stored;
  private final History history;
  private final Instant now;
  private final Budget budget;

  /** Takes the time up to which a level counts at most. */
  public UsageReader(
      RouteReads stored, Source<CloudEvent<JsonNode>> events, Instant now, Budget budget) {
    this.stored = stored;
    this.history = new History(stored, events, budget);
    this.now = now;
    this.budget = budget;
  }

  /** Gives the parts of the answer to a question, in no set order. */
  public void read(MeterStates meter, Question asked, Parts parts) {
    Span span = counted(meter, asked.span());
    if (span.isEmpty()) {
      return;
    }
    Question question = new Question(asked.subject(), span, asked.windows(), asked.groups());
    if (meter instanceof MeterStates.Totalled totalled) {
      new Totalling(totalled, question, history, now, parts).run();
    } else {
      levels((MeterStates.Level) meter, question, parts);
    }
  }

  /** How many of a subject's events a meter should have counted and cannot read. */
  public long unread(MeterStates meter, String subject, Instant from, Instant to) {
    Span span = counted(meter, new Span(from, to));
    if (span.isEmpty()) {
      return 0;
    }
    Map<Span, Long> quarters = new HashMap<>();
    stored
        .state(meter.unread())
        .select(subject)
        .from(MeterStates.QUARTER_HOURS.containing(span.from()).get(0).start())
        .to(span.to())
        .forEach(
            row -> {
              budget.spend(Budget.Item.TOTALS);
              quarters.merge(Span.of(row.key().window()), row.value(), Long::sum);
            });
    long unread = 0;
    for (Map.Entry<Span, Long> quarter : quarters.entrySet()) {
      unread +=
          span.contains(quarter.getKey()) || quarter.getValue() == 0
              ? quarter.getValue()
              : history.read(
                  meter.meter(), subject, span.within(quarter.getKey()), (event, reading) -> {});
    }
    return unread;
  }

  /** Every subject of which a meter has had an event. */
  public SortedSet<String> subjects(MeterStates meter) {
    SortedSet<String> subjects = new TreeSet<>();
    if (meter instanceof MeterStates.Totalled totalled) {
      addSubjects(totalled.days(), key -> key.key().subject(), subjects);
    } else {
      addSubjects(((MeterStates.Level) meter).series(), Series::subject, subjects);
    }
    addSubjects(meter.unread(), (Windowed<Unread> key) -> key.key().subject(), subjects);
    return subjects;
  }

  /**
   * The time from which a meter has every event, or {@link Instant#MIN}. One that was added or
   * changed when events had expired lacks the days before then.
   */
  private static Instant completeFrom(StateReads stored, MeterStates meter) {
    Instant from =
        stored.completeFrom(
            meter instanceof MeterStates.Totalled totalled
                ? totalled.days()
                : ((MeterStates.Level) meter).series());
    if (from.equals(Instant.MIN)) {
      return from;
    }
    // Its other states were filled a little sooner or later, so the next day is not certain either.
    return MeterStates.DAYS.containing(from.plus(Duration.ofHours(1))).get(0).end();
  }

  /** The part of a span in which a meter counts. It throws if the meter lacks some of that. */
  private Span counted(MeterStates meter, Span asked) {
    Span span =
        asked
            .within(Span.ALL)
            .within(new Span(meter.meter().eventFrom().orElse(Instant.MIN), Instant.MAX));
    Optional<String> lack =
        span.isEmpty() ? Optional.empty() : whyShort(stored, meter, span.from());
    if (lack.isPresent()) {
      throw new Refused(409, lack.get());
    }
    return span;
  }

  /** Why a meter lacks events that count from a time on, if it does. */
  public static Optional<String> whyShort(StateReads stored, MeterStates meter, Instant from) {
    Instant complete = completeFrom(stored, meter);
    // A level may rest on a reading of any age.
    boolean isLevel = meter instanceof MeterStates.Level;
    if (!meter.meter().eventFrom().orElse(Instant.MIN).isBefore(complete)
        || (!isLevel && !from.isBefore(complete))) {
      return Optional.empty();
    }
    return Optional.of(
        ("Meter '%s' is complete only from %s on, as earlier events had expired when it was added"
                + " or changed. %s it an eventFrom that is a few days later.")
            .formatted(
                meter.meter().slug(), complete, isLevel ? "Give" : "Ask from then on, or give"));
  }

  /** Skips from each subject to the next, so that it costs nothing for their pasts. */
  private <K, V> void addSubjects(
      State<K, V> state, Function<K, String> subjectOf, SortedSet<String> subjects) {
    List<Keyed<K, V>> first = stored.state(state).select().page(1, null).items();
    while (!first.isEmpty()) {
      String subject = subjectOf.apply(first.get(0).key());
      if (subjects.add(subject)) {
        budget.spend(Budget.Item.SUBJECTS);
      }
      first = stored.state(state).select().from(subject + '\0').page(1, null).items();
    }
  }

  private void levels(MeterStates.Level meter, Question question, Parts parts) {
    Gauge.Reader<Series> gauge = stored.gauge(meter.levels());
    for (Keyed<Series, Instant> series : stored.state(meter.series()).range(question.subject())) {
      Span left = question.span().within(new Span(series.value(), now));
      while (!left.isEmpty() && question.groups().test(series.key().group())) {
        budget.spend(Budget.Item.LEVELS);
        Span time = left.within(question.windows().apply(left.from()));
        Gauge.Summary level = gauge.over(series.key(), time.from(), time.to());
        if (level.peak() != null) {
          parts.add(time, series.key(), secondsOf(level));
        }
        left = new Span(time.to(), left.to());
      }
    }
  }

  /** A level as a {@link Tally} takes it. */
  public static Total secondsOf(Gauge.Summary level) {
    return new Total(1, level.sum(Duration.ofSeconds(1), EXACT_PLACES), Total.NONE.time());
  }
}
