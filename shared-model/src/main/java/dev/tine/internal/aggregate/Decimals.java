package dev.tine.internal.aggregate;

import dev.tine.CombinerAggregator;
import dev.tine.internal.codec.DecimalCodec;
import dev.tine.internal.codec.LongCodec;
import dev.tine.internal.codec.Pair;
import dev.tine.internal.codec.PairCodec;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.Function;

/**
 * Exact decimal arithmetic. Inputs are bounded, so sums in memory stay small and never round; the
 * limit on a total applies when it is stored.
 */
public final class Decimals {
  private Decimals() {}

  public static <T> CombinerAggregator<T, BigDecimal, BigDecimal> sum(
      Function<? super T, ? extends Number> value) {
    return new Subtracting<>(
        new Combiner<T, BigDecimal, BigDecimal>(
            "sum",
            new DecimalCodec(),
            () -> BigDecimal.ZERO,
            tuple -> DecimalCodec.storable(decimal(Combiner.input(value.apply(tuple), "sum"))),
            BigDecimal::add,
            DecimalCodec::plain),
        BigDecimal::negate);
  }

  public static <T> CombinerAggregator<T, ?, BigDecimal> average(
      Function<? super T, ? extends Number> value) {
    return new Combiner<T, Pair<BigDecimal, Long>, BigDecimal>(
        "average",
        new PairCodec<>(new DecimalCodec(), new LongCodec()),
        () -> null,
        tuple ->
            new Pair<>(
                DecimalCodec.storable(decimal(Combiner.input(value.apply(tuple), "average"))), 1L),
        (left, right) ->
            new Pair<>(
                left.first().add(right.first()), Math.addExact(left.second(), right.second())),
        total ->
            DecimalCodec.plain(
                total.first().divide(BigDecimal.valueOf(total.second()), MathContext.DECIMAL128)));
  }

  /** Going through text keeps a long's every digit, and reads the double 0.1 as 0.1. */
  private static BigDecimal decimal(Number number) {
    return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
  }
}
