package dev.tine.meters.internal.usage;

import dev.tine.meters.Aggregation;
import dev.tine.meters.Meter;
import dev.tine.meters.Series;
import dev.tine.meters.Total;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;

/** Adds the totals of any subjects, groups and times up to one value of a meter. */
public final class Tally {
  /** The decimal places of a {@link Aggregation#TIME_WEIGHTED} value. */
  private static final int LEVEL_PLACES = 9;

  private final Meter meter;

  /** By what must be kept apart. Of a level, the value is its exact sum over seconds. */
  private final Map<Object, Total> parts = new HashMap<>();

  public Tally(Meter meter) {
    this.meter = meter;
  }

  public void add(Series series, Total part) {
    Object key =
        switch (meter.aggregation()) {
          case UNIQUE_COUNT -> series.member();
          case LATEST -> series;
          case COUNT, SUM, AVG, MIN, MAX, TIME_WEIGHTED -> "";
        };
    parts.merge(key, part, this::merge);
  }

  public void add(Tally other) {
    other.parts.forEach((key, part) -> parts.merge(key, part, this::merge));
  }

  /** The meter's value. */
  public BigDecimal quantity() {
    Aggregation aggregation = meter.aggregation();
    Total only = parts.getOrDefault("", Total.NONE);
    return switch (aggregation) {
      case UNIQUE_COUNT -> BigDecimal.valueOf(parts.size());
      case TIME_WEIGHTED ->
          plain(
              only.value()
                  .divide(
                      BigDecimal.valueOf(meter.timeUnit().getDuration().toSeconds()),
                      LEVEL_PLACES,
                      RoundingMode.HALF_EVEN));
      case LATEST ->
          parts.values().stream()
              .reduce(Total.NONE, (one, other) -> one.merge(aggregation, other))
              .value();
      case COUNT, SUM, AVG, MIN, MAX -> only.quantity(aggregation);
    };
  }

  /** Single events come in their order of arrival, which settles a tie within a series. */
  private Total merge(Total kept, Total next) {
    return switch (meter.aggregation()) {
      case LATEST -> next.time().isBefore(kept.time()) ? kept : next;
      case TIME_WEIGHTED -> kept.merge(Aggregation.SUM, next);
      case COUNT, SUM, AVG, MIN, MAX, UNIQUE_COUNT -> kept.merge(meter.aggregation(), next);
    };
  }

  private static BigDecimal plain(BigDecimal value) {
    return new Total(1, value, Total.NONE.time()).quantity(Aggregation.SUM);
  }
}
