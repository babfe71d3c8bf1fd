package dev.tine.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A combiner put together from functions.
 *
 * @param step adds a tuple to an aggregate, if there is a quicker way than to merge its own
 */
public record Combiner<T, A, R>(
    String name,
    Codec<A> codec,
    Supplier<? extends @Nullable A> empty,
    Function<? super T, ? extends A> single,
    BinaryOperator<A> merge,
    Function<? super A, ? extends R> result,
    @Nullable BiFunction<A, T, A> step)
    implements CombinerAggregator<T, A, R> {

  public Combiner(
      String name,
      Codec<A> codec,
      Supplier<? extends @Nullable A> empty,
      Function<? super T, ? extends A> single,
      BinaryOperator<A> merge,
      Function<? super A, ? extends R> result) {
    this(name, codec, empty, single, merge, result, null);
  }

  static <V> V input(@Nullable V value, String aggregator) {
    if (value == null) {
      throw new IllegalArgumentException("The aggregator '" + aggregator + "' was given null.");
    }
    return value;
  }

  @Override
  public @Nullable A zero() {
    return empty.get();
  }

  @Override
  public A init(T tuple) {
    return input(single.apply(tuple), name);
  }

  @Override
  public A combine(A left, A right) {
    return requireNonNull(merge.apply(left, right), "An aggregator gave null.");
  }

  @Override
  public A addTuple(A aggregate, T tuple) {
    return step == null ? combine(aggregate, init(tuple)) : step.apply(aggregate, tuple);
  }

  @Override
  public R finish(A aggregate) {
    return result.apply(aggregate);
  }
}
