package dev.tine.internal.state;

import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * What a state's values are.
 *
 * @param <A> the stored aggregate
 * @param <R> the result that a query sees
 * @param merge combines the shares of two lanes
 */
public record ValueShape<A, R>(
    String aggregator, Codec<A> codec, BinaryOperator<A> merge, Function<A, R> finish) {

  public static <A, R> ValueShape<A, R> of(CombinerAggregator<?, A, R> combiner) {
    return new ValueShape<>(combiner.name(), combiner.codec(), combiner::combine, combiner::finish);
  }

  /** Values that depend on order, which only the first lane ever holds. */
  public static <A> ValueShape<A, A> inOrder(String aggregator, Codec<A> codec) {
    BinaryOperator<A> never =
        (left, right) -> {
          throw new IllegalStateException("it depends on order, yet two lanes hold a share of it");
        };
    return new ValueShape<>(aggregator, codec, never, Function.identity());
  }
}
