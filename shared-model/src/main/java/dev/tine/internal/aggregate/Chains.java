package dev.tine.internal.aggregate;

import dev.tine.Aggregator;
import dev.tine.CombinerAggregator;
import dev.tine.SubtractingAggregator;
import dev.tine.internal.codec.Pair;
import dev.tine.internal.codec.PairCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Two aggregators over the same tuples. */
public final class Chains {
  private Chains() {}

  /**
   * The chain has a zero only if both parts have one. If either part gives no result for no tuples,
   * there is no pair to give.
   */
  public static <T, A, B, X, Y, R> CombinerAggregator<T, ?, R> of(
      CombinerAggregator<? super T, A, X> first,
      CombinerAggregator<? super T, B, Y> second,
      BiFunction<? super X, ? super Y, ? extends R> result) {
    if (first instanceof Arriving<?, ?, ?> || second instanceof Arriving<?, ?, ?>) {
      return new Arriving<T, Pair<A, B>, R>(
          arrival ->
              Chains.<T, A, B, X, Y, R>paired(
                  Arriving.told(first, arrival), Arriving.told(second, arrival), result),
          Arriving.keepsVersions(first) || Arriving.keepsVersions(second));
    }
    return Chains.<T, A, B, X, Y, R>paired(first, second, result);
  }

  private static <T, A, B, X, Y, R> CombinerAggregator<T, Pair<A, B>, R> paired(
      CombinerAggregator<? super T, A, X> first,
      CombinerAggregator<? super T, B, Y> second,
      BiFunction<? super X, ? super Y, ? extends R> result) {
    CombinerAggregator<T, Pair<A, B>, R> chain =
        new Combiner<T, Pair<A, B>, R>(
            "chain(" + first.name() + "," + second.name() + ")",
            new PairCodec<>(first.codec(), second.codec()),
            () -> both(first.zero(), second.zero()),
            tuple -> new Pair<>(first.init(tuple), second.init(tuple)),
            (left, right) ->
                new Pair<>(
                    first.combine(left.first(), right.first()),
                    second.combine(left.second(), right.second())),
            pair -> result.apply(first.finish(pair.first()), second.finish(pair.second())),
            (pair, tuple) ->
                new Pair<>(
                    first.addTuple(pair.first(), tuple), second.addTuple(pair.second(), tuple)));
    if (first instanceof SubtractingAggregator<? super T, A, X> left
        && second instanceof SubtractingAggregator<? super T, B, Y> right) {
      return new Subtracting<>(
          chain, pair -> new Pair<>(left.negate(pair.first()), right.negate(pair.second())));
    }
    return chain;
  }

  public static <T, A, B, X, Y, R> Aggregator<T, ?, R> of(
      Aggregator<? super T, A, X> first,
      Aggregator<? super T, B, Y> second,
      BiFunction<? super X, ? super Y, ? extends R> result) {
    return new CrossProduct<T, A, B, X, Y, R>(first, second, result);
  }

  private static <A, B> @Nullable Pair<A, B> both(@Nullable A first, @Nullable B second) {
    return first == null || second == null ? null : new Pair<>(first, second);
  }

  /** One aggregator's state, and what it has emitted so far. */
  private record Side<S, R>(S state, List<R> results) {}

  private record CrossProduct<T, A, B, X, Y, R>(
      Aggregator<? super T, A, X> first,
      Aggregator<? super T, B, Y> second,
      BiFunction<? super X, ? super Y, ? extends R> result)
      implements Aggregator<T, Pair<Side<A, X>, Side<B, Y>>, R> {

    @Override
    public Pair<Side<A, X>, Side<B, Y>> init() {
      return new Pair<>(
          new Side<>(first.init(), new ArrayList<>()),
          new Side<>(second.init(), new ArrayList<>()));
    }

    @Override
    public void aggregate(
        Pair<Side<A, X>, Side<B, Y>> sides, T tuple, Consumer<? super R> collector) {
      first.aggregate(sides.first().state(), tuple, sides.first().results()::add);
      second.aggregate(sides.second().state(), tuple, sides.second().results()::add);
    }

    @Override
    public void complete(Pair<Side<A, X>, Side<B, Y>> sides, Consumer<? super R> collector) {
      first.complete(sides.first().state(), sides.first().results()::add);
      second.complete(sides.second().state(), sides.second().results()::add);
      for (X x : sides.first().results()) {
        for (Y y : sides.second().results()) {
          collector.accept(result.apply(x, y));
        }
      }
    }
  }
}
