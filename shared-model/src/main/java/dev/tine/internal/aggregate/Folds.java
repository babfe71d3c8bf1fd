package dev.tine.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.tine.Aggregator;
import dev.tine.CombinerAggregator;
import dev.tine.ReducerAggregator;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs combiners and reducers as general aggregators. */
public final class Folds {
  private Folds() {}

  /** Emits the combiner's result, or nothing for no tuples if it has no zero. */
  public static <T, A, R> Aggregator<T, ?, R> of(CombinerAggregator<T, A, R> combiner) {
    return new Fold<T, A, R>(
        combiner::zero,
        (sofar, tuple) -> sofar == null ? combiner.init(tuple) : combiner.addTuple(sofar, tuple),
        combiner::finish);
  }

  /** Emits the reducer's last value. */
  public static <T, A> Aggregator<T, ?, A> of(ReducerAggregator<T, A> reducer) {
    return new Fold<T, A, A>(
        reducer::init,
        (sofar, tuple) -> reducer.reduce(requireNonNull(sofar), tuple),
        Function.identity());
  }

  private interface Start<A> {
    @Nullable A get();
  }

  private interface Step<T, A> {
    A apply(@Nullable A sofar, T tuple);
  }

  private static final class Running<A> {
    @Nullable A value;
  }

  private record Fold<T, A, R>(Start<A> start, Step<T, A> step, Function<A, R> finish)
      implements Aggregator<T, Running<A>, R> {
    @Override
    public Running<A> init() {
      Running<A> running = new Running<>();
      running.value = start.get();
      return running;
    }

    @Override
    public void aggregate(Running<A> running, T tuple, Consumer<? super R> collector) {
      running.value = requireNonNull(step.apply(running.value, tuple), "An aggregator gave null.");
    }

    @Override
    public void complete(Running<A> running, Consumer<? super R> collector) {
      if (running.value != null) {
        collector.accept(finish.apply(running.value));
      }
    }
  }
}
