package dev.tine.internal.aggregate;

import dev.tine.Aggregator;
import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A combiner that stores with each value when its record arrived. */
public final class Arriving<T, A, R> implements CombinerAggregator<T, A, R> {
  private final Function<Supplier<Arrival>, CombinerAggregator<T, A, R>> maker;
  private final CombinerAggregator<T, A, R> outsideStates;
  private final boolean keepsVersions;

  Arriving(Function<Supplier<Arrival>, CombinerAggregator<T, A, R>> maker, boolean keepsVersions) {
    this.maker = maker;
    this.outsideStates = maker.apply(() -> Arrival.UNKNOWN);
    this.keepsVersions = keepsVersions;
  }

  /** Any combiner, for tuples whose arrival is told as each is taken. */
  public static <T, A, R> CombinerAggregator<T, A, R> told(
      CombinerAggregator<T, A, R> combiner, Supplier<Arrival> arrival) {
    return combiner instanceof Arriving<T, A, R> arriving
        ? arriving.maker.apply(arrival)
        : combiner;
  }

  /** Whether a combiner's result has dated versions in it. */
  public static boolean keepsVersions(CombinerAggregator<?, ?, ?> combiner) {
    return combiner instanceof Arriving<?, ?, ?> arriving && arriving.keepsVersions;
  }

  @Override
  public String name() {
    return outsideStates.name();
  }

  @Override
  public Codec<A> codec() {
    return outsideStates.codec();
  }

  @Override
  public @Nullable A zero() {
    return outsideStates.zero();
  }

  @Override
  public A init(T tuple) {
    return outsideStates.init(tuple);
  }

  @Override
  public A combine(A left, A right) {
    return outsideStates.combine(left, right);
  }

  @Override
  public R finish(A aggregate) {
    return outsideStates.finish(aggregate);
  }

  /** Within a batch, the later tuple is the later arrival. */
  @Override
  public Aggregator<T, ?, R> perBatch() {
    AtomicLong tuples = new AtomicLong();
    return maker.apply(() -> new Arrival(Long.MIN_VALUE, 0, tuples.incrementAndGet())).perBatch();
  }
}
