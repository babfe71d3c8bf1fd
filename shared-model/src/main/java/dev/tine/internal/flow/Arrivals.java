package dev.tine.internal.flow;

import dev.tine.CombinerAggregator;
import dev.tine.internal.aggregate.Arriving;
import java.util.function.Function;

/** Tells a state's combiner when each tuple's record arrived, if it asks. */
public final class Arrivals {
  private Arrivals() {}

  /** Takes what makes a state's step from its combiner. */
  public static <T, A, R, O> Node.Operator<O> telling(
      CombinerAggregator<T, A, R> combiner,
      Function<CombinerAggregator<T, A, R>, Node.Operator<O>> step) {
    if (!(combiner instanceof Arriving<?, ?, ?>)) {
      return step.apply(combiner);
    }
    return (run, out) ->
        step.apply(Arriving.told(combiner, ((States.Writable) run.states())::arrival))
            .run(run, out);
  }
}
