package dev.tine.internal.aggregate;

import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import dev.tine.Gauge;
import dev.tine.internal.codec.DecimalCodec;
import dev.tine.internal.store.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The summary of a gauge over a span of time, worked out from its readings, newest first.
 *
 * <p>A reading's key says from when it may hold, and its value when it was taken. The two differ if
 * it came late and was carried to the time of a close. It then holds only if none that lies before
 * it was taken later.
 */
public final class Levels implements Gauge.Summary {
  private static final int MOST_PLACES = 100;

  private static final Codec<Timed<BigDecimal>> CODEC = Timed.one(new DecimalCodec());
  private static final Comparator<Timed<BigDecimal>> LATEST = Timed.order(BigDecimal::compareTo);

  private final Instant from;

  /** The readings that an older key may still outdate, newest first. */
  private final Deque<Placed> unsettled = new ArrayDeque<>();

  /** The time from which the readings that have been added cover the span. */
  private Instant covered;

  private BigDecimal levelSeconds = BigDecimal.ZERO;
  private @Nullable BigDecimal peak;
  private boolean isIdle = true;

  private record Placed(Instant since, Timed<BigDecimal> reading) {}

  public Levels(Instant from, Instant to) {
    if (to.isBefore(from)) {
      throw new IllegalArgumentException("The span ends at %s, before %s.".formatted(to, from));
    }
    this.from = from;
    this.covered = to;
  }

  /** The aggregator of the readings with one key, of which the latest holds. */
  public static <T> CombinerAggregator<T, ?, BigDecimal> readings(
      Function<? super T, Instant> time, Function<? super T, BigDecimal> level) {
    return new Arriving<T, Timed<BigDecimal>, BigDecimal>(
        arrival ->
            new Combiner<T, Timed<BigDecimal>, BigDecimal>(
                "gauge",
                CODEC,
                () -> null,
                tuple ->
                    new Timed<>(
                        time.apply(tuple),
                        DecimalCodec.storable(Combiner.input(level.apply(tuple), "gauge")),
                        arrival.get(),
                        true),
                BinaryOperator.maxBy(LATEST),
                reading -> DecimalCodec.plain(reading.value())),
        false);
  }

  /** Whether the readings so far reach back to the start of the span. */
  public boolean isComplete() {
    return !covered.isAfter(from);
  }

  /** Adds the values of a key that is older than all before it. */
  public void add(Instant since, List<Value> values) {
    Timed<BigDecimal> reading =
        Collections.max(
            values.stream().map(value -> CODEC.decode(value.bytes().array())).toList(), LATEST);
    unsettled.addLast(new Placed(since, reading));
    if (!reading.time().isBefore(since)) {
      settle();
    }
  }

  /** Counts the readings that have been added, once no older key can outdate them. */
  public void settle() {
    while (!unsettled.isEmpty() && !isComplete()) {
      Timed<BigDecimal> holding =
          Collections.max(unsettled.stream().map(Placed::reading).toList(), LATEST);
      hold(unsettled.removeFirst().since(), DecimalCodec.plain(holding.value()));
    }
  }

  private void hold(Instant time, BigDecimal level) {
    Instant since = time.isBefore(from) ? from : time;
    levelSeconds = levelSeconds.add(level.multiply(seconds(Duration.between(since, covered))));
    peak = peak == null ? level : peak.max(level);
    isIdle &= level.signum() == 0;
    covered = since;
  }

  /** Whether no level but 0 has held in the span. */
  public boolean isIdle() {
    return isIdle;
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
