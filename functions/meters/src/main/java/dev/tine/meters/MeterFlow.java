package dev.tine.meters;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Aggregators;
import dev.tine.CloudEvent;
import dev.tine.Codecs;
import dev.tine.GroupedStream;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Windowed;
import dev.tine.Windows;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Declares the steps and the states of one meter. */
final class MeterFlow {
  /** Matches the name of each state that {@link #declare} makes, for any meter. */
  static final Pattern STATE_NAME =
      Pattern.compile(".+-(unread|levels|series|quarters|days)-[0-9a-f]{12}");

  private MeterFlow() {}

  /** An event that is a meter's, with its reading or else the reason that it has none. */
  private record Attempt(Instant time, @Nullable Reading reading, @Nullable Unread unread) {}

  static MeterStates declare(Meter meter, Stream<CloudEvent<JsonNode>> events) {
    Stream<Attempt> attempts =
        events.<@Nullable Attempt>map(event -> attempt(meter, event)).filterNull();
    State<Windowed<Unread>, Long> unread =
        attempts
            .filter(attempt -> attempt.unread() != null)
            .groupBy(attempt -> requireNonNull(attempt.unread()), Unread.class)
            .window(MeterStates.QUARTER_HOURS, Attempt::time)
            .persistentAggregate(meter.stateName("unread"), Aggregators.count())
            .bySubject()
            .acceptLate();
    Stream<Reading> readings = attempts.<@Nullable Reading>map(Attempt::reading).filterNull();
    GroupedStream<Series, Reading> series = readings.groupBy(Reading::series, Series.class);
    if (meter.aggregation() == Aggregation.TIME_WEIGHTED) {
      return new MeterStates.Level(
          meter,
          readings,
          unread,
          series
              .persistentGauge(meter.stateName("levels"), Reading::time, Reading::value)
              .bySubject()
              .acceptLate(),
          series
              .persistentAggregate(
                  meter.stateName("series"), Aggregators.min(Reading::time, Codecs.instants()))
              .bySubject());
    }
    return new MeterStates.Totalled(
        meter,
        readings,
        unread,
        totals(meter, series, "quarters", MeterStates.QUARTER_HOURS),
        totals(meter, series, "days", MeterStates.DAYS));
  }

  private static State<Windowed<Series>, Total> totals(
      Meter meter, GroupedStream<Series, Reading> series, String kind, Windows windows) {
    return series
        .window(windows, Reading::time)
        .persistentAggregate(meter.stateName(kind), Totals.of(meter.aggregation()))
        .bySubject()
        .acceptLate();
  }

  private static @Nullable Attempt attempt(Meter meter, CloudEvent<JsonNode> event) {
    try {
      Reading reading = meter.read(event);
      return reading == null ? null : new Attempt(event.time(), reading, null);
    } catch (UnreadableException e) {
      return new Attempt(
          event.time(), null, new Unread(event.subject(), requireNonNull(e.getMessage())));
    }
  }
}
