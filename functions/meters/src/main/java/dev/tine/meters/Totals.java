package dev.tine.meters;

import dev.tine.Aggregators;
import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import dev.tine.SubtractingAggregator;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Locale;
import java.util.function.Function;

/**
 * The aggregators of meters. Their sums have no limit on digits, so that no event which one meter
 * has read can fail the others.
 */
final class Totals {
  private Totals() {}

  static CombinerAggregator<Reading, ?, Total> of(Aggregation aggregation) {
    Function<Reading, Total> one = reading -> Total.of(aggregation, reading);
    return switch (aggregation) {
      case COUNT, SUM, AVG, UNIQUE_COUNT -> new Sum<>(one);
      case MIN, MAX ->
          Aggregators.combiner(
              aggregation.name().toLowerCase(Locale.ROOT),
              new Stored(),
              one,
              (left, right) -> left.merge(aggregation, right),
              () -> Total.NONE);
      case LATEST ->
          Aggregators.<Reading, Long, Total, Total>chain(
              Aggregators.<Reading>count(),
              Aggregators.<Reading, Total>latest(Reading::time, one, new Stored()),
              (count, latest) -> new Total(count, latest.value(), latest.time()));
      case TIME_WEIGHTED -> throw new IllegalArgumentException("A level has no totals.");
    };
  }

  private record Sum<T>(Function<T, Total> one) implements SubtractingAggregator<T, Total, Total> {
    @Override
    public String name() {
      return "sum";
    }

    @Override
    public Codec<Total> codec() {
      return new Stored();
    }

    @Override
    public Total zero() {
      return Total.NONE;
    }

    @Override
    public Total init(T tuple) {
      return one.apply(tuple);
    }

    @Override
    public Total combine(Total left, Total right) {
      return left.merge(Aggregation.SUM, right);
    }

    @Override
    public Total negate(Total total) {
      return new Total(-total.count(), total.value().negate(), total.time());
    }

    @Override
    public Total finish(Total total) {
      return total;
    }
  }

  /** The count, the value and any time, in ASCII with a space between them. */
  private record Stored() implements Codec<Total> {
    @Override
    public String name() {
      return "meter-total";
    }

    @Override
    public byte[] encode(Total total) {
      String digits = total.value().toPlainString();
      String time = total.time().equals(Instant.EPOCH) ? "" : " " + total.time();
      return (total.count() + " " + digits + time).getBytes(StandardCharsets.US_ASCII);
    }

    @Override
    public Total decode(byte[] bytes) {
      String[] parts = new String(bytes, StandardCharsets.US_ASCII).split(" ", -1);
      return new Total(
          Long.parseLong(parts[0]),
          new BigDecimal(parts[1]),
          parts.length > 2 ? Instant.parse(parts[2]) : Instant.EPOCH);
    }
  }
}
