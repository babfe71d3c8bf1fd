package dev.tine;

import dev.tine.internal.aggregate.Chains;
import dev.tine.internal.aggregate.Combiner;
import dev.tine.internal.aggregate.Decimals;
import dev.tine.internal.aggregate.DistinctCount;
import dev.tine.internal.aggregate.Extremes;
import dev.tine.internal.aggregate.HllCount;
import dev.tine.internal.aggregate.KllQuantiles;
import dev.tine.internal.aggregate.Latest;
import dev.tine.internal.aggregate.LongSum;
import dev.tine.internal.aggregate.Reducer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The built-in aggregators, and factories for your own. None skips a null or a number that it
 * cannot hold: it throws, so that the record becomes a dead letter.
 */
public final class Aggregators {
  private Aggregators() {}

  /** Counts tuples. */
  public static <T> CombinerAggregator<T, Long, Long> count() {
    return new LongSum.Count<>();
  }

  /** Adds whole numbers. Overflow throws. */
  public static CombinerAggregator<Long, Long, Long> sum() {
    return new LongSum.Sum();
  }

  /** Adds a whole number from each tuple. Overflow throws. */
  public static <T> CombinerAggregator<T, Long, Long> sum(ToLongFunction<? super T> value) {
    return new LongSum.SumOf<>(value);
  }

  /**
   * Adds a decimal from each tuple, exactly: 0.1 and 0.2 make 0.3. The result has no trailing
   * zeros. A value or a stored total that {@link Codecs#decimals} refuses throws.
   */
  public static <T> CombinerAggregator<T, BigDecimal, BigDecimal> decimalSum(
      Function<? super T, BigDecimal> value) {
    return Decimals.sum(value);
  }

  /**
   * The mean of a number from each tuple. It keeps an exact sum and count, and rounds only the
   * result, to 34 digits, half to even. No tuples have no mean.
   */
  public static <T> CombinerAggregator<T, ?, BigDecimal> average(
      Function<? super T, ? extends Number> value) {
    return Decimals.average(value);
  }

  /** The least of a value from each tuple. No tuples have none. */
  public static <T, V extends Comparable<? super V>> CombinerAggregator<T, V, V> min(
      Function<? super T, ? extends V> value, Codec<V> codec) {
    return Extremes.greatest("min", value, Comparator.<V>reverseOrder(), codec);
  }

  /** The greatest of a value from each tuple. No tuples have none. */
  public static <T, V extends Comparable<? super V>> CombinerAggregator<T, V, V> max(
      Function<? super T, ? extends V> value, Codec<V> codec) {
    return Extremes.greatest("max", value, Comparator.<V>naturalOrder(), codec);
  }

  /** The least tuple. Of equals, the one whose encoded bytes sort last wins. */
  public static <T> CombinerAggregator<T, T, T> minBy(Comparator<? super T> order, Codec<T> codec) {
    return Extremes.greatest("min", Function.<T>identity(), order.reversed(), codec);
  }

  /** The greatest tuple. Of equals, the one whose encoded bytes sort last wins. */
  public static <T> CombinerAggregator<T, T, T> maxBy(Comparator<? super T> order, Codec<T> codec) {
    return Extremes.greatest("max", Function.<T>identity(), order, codec);
  }

  /** The value of the tuple with the latest time. Of equal times, the one that arrived later. */
  public static <T, V> CombinerAggregator<T, ?, V> latest(
      Function<? super T, Instant> time, Function<? super T, ? extends V> value, Codec<V> codec) {
    return Latest.value(time, value, codec);
  }

  /**
   * Every version of a value, such as a price or a customer's terms, each with the time from which
   * it holds. A {@link Stream#lookup} of such a state is dated. Of equal times, the version that
   * arrived later holds. A stored state of {@link #latest} can be declared with this from any
   * deploy on.
   *
   * @param since if it is empty, the version holds from its arrival, or from the beginning if it is
   *     its key's first to arrive
   */
  public static <T, V> CombinerAggregator<T, ?, Versions<V>> versions(
      Function<? super T, Optional<Instant>> since,
      Function<? super T, ? extends V> value,
      Codec<V> codec) {
    return Latest.versions(since, value, codec);
  }

  /**
   * Like {@link #versions(Function, Function, Codec)}, for records that each change a part of the
   * value. The changes are stored, and are applied in the order of their times when they are read.
   * So a backdated change also reaches the later versions, and none that is earlier.
   *
   * <pre>{@code
   * versions(Raise::since, Raise::cents, Codecs.longs(), first -> 100L, Long::sum)
   * }</pre>
   *
   * @param initial gives the value that holds from the beginning until the earliest change. It is
   *     told the key's first change to arrive, which no later record replaces
   * @param apply gives the value after a change. A value that equals the one before it makes no
   *     version
   */
  public static <T, C, V> CombinerAggregator<T, ?, Versions<V>> versions(
      Function<? super T, Optional<Instant>> since,
      Function<? super T, ? extends C> change,
      Codec<C> codec,
      Function<? super C, ? extends V> initial,
      BiFunction<? super V, ? super C, ? extends V> apply) {
    return Latest.amended(since, change, codec, initial, apply);
  }

  /**
   * Counts distinct texts exactly, by keeping them all in one value. One batch may add 190 KiB to a
   * key, or about 5,000 UUIDs, and a cell holds no more than that in all. Every read loads the
   * whole value, so for many texts, make the text the last part of the key and count a range of
   * keys.
   */
  public static <T> CombinerAggregator<T, ?, Long> distinctCount(
      Function<? super T, String> value) {
    return new DistinctCount<>(value);
  }

  /**
   * Estimates the number of distinct texts in about 2 KB, with a HyperLogLog sketch whose standard
   * error is 1.6%. The estimate does not depend on order or batches.
   */
  public static <T> CombinerAggregator<T, ?, Long> approximateDistinctCount(
      Function<? super T, String> value) {
    return new HllCount<>(value);
  }

  /**
   * Estimates the values at the given ranks, such as 0.5 and 0.99, with a KLL sketch of about 5 KB.
   * Up to 200 values it is exact; past that it samples at random, and an answer's true rank is
   * within 1.65 points of the one asked for 99 times in 100. The ranks may change between deploys.
   */
  public static <T> CombinerAggregator<T, ?, List<Double>> quantiles(
      ToDoubleFunction<? super T> value, double... ranks) {
    return new KllQuantiles<>(value, ranks);
  }

  /**
   * Makes a combiner from Trident's three methods. Check it with {@code dev.tine.testing.Laws}.
   *
   * <pre>{@code
   * combiner("flags", Codecs.longs(), Event::flags, (a, b) -> a | b, () -> 0L)
   * }</pre>
   *
   * @param name what a state remembers it by
   * @param combine must be associative and commutative
   * @param zero gives the aggregate of nothing, or null if there is none
   */
  public static <T, A> CombinerAggregator<T, A, A> combiner(
      String name,
      Codec<A> codec,
      Function<? super T, ? extends A> init,
      BinaryOperator<A> combine,
      Supplier<? extends @Nullable A> zero) {
    return new Combiner<T, A, A>(name, codec, zero, init, combine, Function.identity());
  }

  /** Makes a reducer, which sees tuples in order. A state remembers it by {@code name}. */
  public static <T, A> ReducerAggregator<T, A> reducer(
      String name,
      Codec<A> codec,
      Supplier<? extends A> init,
      BiFunction<A, ? super T, ? extends A> reduce) {
    return new Reducer<>(name, codec, init, reduce);
  }

  /**
   * Runs two combiners in one pass, and as one stored value. Nest it for more.
   *
   * <pre>{@code
   * chain(count(), sum(Request::bytes), Traffic::new)
   * }</pre>
   *
   * @throws IllegalArgumentException if both of their codecs declare upgrades
   */
  public static <T, X, Y, R> CombinerAggregator<T, ?, R> chain(
      CombinerAggregator<? super T, ?, X> first,
      CombinerAggregator<? super T, ?, Y> second,
      BiFunction<? super X, ? super Y, ? extends R> result) {
    return Chains.of(first, second, result);
  }

  /**
   * Runs two general aggregators in one pass, and emits a result for every pair of their results.
   * Use {@code perBatch()} to put a combiner or a reducer in such a chain.
   */
  public static <T, X, Y, R> Aggregator<T, ?, R> chain(
      Aggregator<? super T, ?, X> first,
      Aggregator<? super T, ?, Y> second,
      BiFunction<? super X, ? super Y, ? extends R> result) {
    return Chains.of(first, second, result);
  }
}
