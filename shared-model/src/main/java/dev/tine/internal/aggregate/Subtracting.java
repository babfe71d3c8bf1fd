package dev.tine.internal.aggregate;

import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import dev.tine.SubtractingAggregator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A combiner with a way to undo a partial aggregate. */
record Subtracting<T, A, R>(CombinerAggregator<T, A, R> combiner, UnaryOperator<A> negation)
    implements SubtractingAggregator<T, A, R> {
  @Override
  public String name() {
    return combiner.name();
  }

  @Override
  public Codec<A> codec() {
    return combiner.codec();
  }

  @Override
  public @Nullable A zero() {
    return combiner.zero();
  }

  @Override
  public A init(T tuple) {
    return combiner.init(tuple);
  }

  @Override
  public A combine(A left, A right) {
    return combiner.combine(left, right);
  }

  @Override
  public A addTuple(A aggregate, T tuple) {
    return combiner.addTuple(aggregate, tuple);
  }

  @Override
  public A negate(A aggregate) {
    return negation.apply(aggregate);
  }

  @Override
  public R finish(A aggregate) {
    return combiner.finish(aggregate);
  }
}
