package dev.tine.internal.state;

import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import dev.tine.SubtractingAggregator;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What a state's values are.
 *
 * @param <A> the stored aggregate
 * @param <R> the result that a query sees
 * @param merge combines two partial aggregates
 * @param negate gives the aggregate that undoes one, if there is such
 */
public record ValueShape<A, R>(
    String aggregator,
    Codec<A> codec,
    BinaryOperator<A> merge,
    Function<A, R> finish,
    Optional<UnaryOperator<A>> negate,
    boolean inOrder) {

  public static <A, R> ValueShape<A, R> of(CombinerAggregator<?, A, R> combiner) {
    return new ValueShape<>(
        combiner.name(),
        combiner.codec(),
        combiner::combine,
        combiner::finish,
        combiner instanceof SubtractingAggregator<?, A, R> subtracting
            ? Optional.of(subtracting::negate)
            : Optional.empty(),
        false);
  }

  /** Values that depend on order, which are replaced and never combined. */
  public static <A> ValueShape<A, A> inOrder(String aggregator, Codec<A> codec) {
    BinaryOperator<A> never =
        (left, right) -> {
          throw new IllegalStateException("it depends on order, yet it has a partial aggregate");
        };
    return new ValueShape<>(aggregator, codec, never, Function.identity(), Optional.empty(), true);
  }
}
