package dev.tine.internal.aggregate;

import dev.tine.CombinerAggregator;
import dev.tine.Gauge;
import dev.tine.internal.codec.DecimalCodec;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The summary of a gauge over a span of time, worked out from its readings, newest first. */
public final class Levels implements Gauge.Summary {
  private static final int MOST_PLACES = 100;

  private final Instant from;

  /** The time from which the readings that have been added cover the span. */
  private Instant covered;

  private BigDecimal levelSeconds = BigDecimal.ZERO;
  private @Nullable BigDecimal peak;

  public Levels(Instant from, Instant to) {
    if (to.isBefore(from)) {
      throw new IllegalArgumentException("The span ends at %s, before %s.".formatted(to, from));
    }
    this.from = from;
    this.covered = to;
  }

  /** The aggregator of the readings with one time: the greatest wins, whichever came first. */
  public static <T> CombinerAggregator<T, BigDecimal, BigDecimal> readings(
      Function<? super T, BigDecimal> level) {
    return new Combiner<T, BigDecimal, BigDecimal>(
        "gauge",
        new DecimalCodec(),
        () -> null,
        tuple -> DecimalCodec.storable(Combiner.input(level.apply(tuple), "gauge")),
        BigDecimal::max,
        DecimalCodec::plain);
  }

  /** Whether the readings so far reach back to the start of the span. */
  public boolean isComplete() {
    return !covered.isAfter(from);
  }

  /** Adds a reading that is older than all before it, while the span is not complete. */
  public void add(Instant time, BigDecimal level) {
    Instant since = time.isBefore(from) ? from : time;
    levelSeconds = levelSeconds.add(level.multiply(seconds(Duration.between(since, covered))));
    peak = peak == null ? level : peak.max(level);
    covered = since;
  }

  @Override
  public BigDecimal sum(Duration unit, int places) {
    if (unit.isNegative() || unit.isZero() || places < 0 || places > MOST_PLACES) {
      throw new IllegalArgumentException(
          "A sum takes a positive unit and 0 to %s places, not %s and %s."
              .formatted(MOST_PLACES, unit, places));
    }
    return DecimalCodec.plain(levelSeconds.divide(seconds(unit), places, RoundingMode.HALF_EVEN));
  }

  @Override
  public @Nullable BigDecimal peak() {
    return peak;
  }

  private static BigDecimal seconds(Duration duration) {
    return BigDecimal.valueOf(duration.getSeconds()).add(BigDecimal.valueOf(duration.getNano(), 9));
  }
}
