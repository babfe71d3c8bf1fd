package dev.tine.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.tine.Codec;
import dev.tine.ReducerAggregator;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** A reducer put together from functions. */
public record Reducer<T, A>(
    String name,
    Codec<A> codec,
    Supplier<? extends A> start,
    BiFunction<A, ? super T, ? extends A> step)
    implements ReducerAggregator<T, A> {

  @Override
  public A init() {
    return requireNonNull(start.get(), "An aggregator gave null.");
  }

  @Override
  public A reduce(A current, T tuple) {
    return requireNonNull(step.apply(current, tuple), "An aggregator gave null.");
  }
}
