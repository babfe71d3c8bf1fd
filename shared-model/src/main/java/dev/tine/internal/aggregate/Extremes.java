package dev.tine.internal.aggregate;

import dev.tine.Codec;
import dev.tine.CombinerAggregator;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Aggregators that pick one value. Ties go by encoded bytes, which makes them commutative. */
public final class Extremes {
  private Extremes() {}

  public static <T, V> CombinerAggregator<T, V, V> greatest(
      String name,
      Function<? super T, ? extends V> value,
      Comparator<? super V> order,
      Codec<V> codec) {
    return new Combiner<T, V, V>(
        name,
        codec,
        () -> null,
        tuple -> Extremes.<V>comparable(Combiner.input(value.apply(tuple), name), order),
        BinaryOperator.maxBy(thenByBytes(order, codec)),
        winner -> asStored(winner, codec));
  }

  /**
   * Returns a value, unless the order throws on it. The first value of a key or a batch is never
   * compared with another. Without this check a bad first value would be kept, and each good one
   * after it would fail in its place.
   */
  public static <V> V comparable(V value, Comparator<? super V> order) {
    if (order.compare(value, value) != 0) {
      throw new IllegalArgumentException("The comparator says that a value differs from itself.");
    }
    return value;
  }

  private static <V> Comparator<V> thenByBytes(Comparator<? super V> order, Codec<V> codec) {
    Comparator<V> first = order::compare;
    return first.thenComparing(byBytes(codec));
  }

  static <V> Comparator<V> byBytes(Codec<V> codec) {
    return Comparator.comparing(codec::encode, Arrays::compareUnsigned);
  }

  /** Values with equal bytes, such as 1.0 and 1.00, must give one result whichever of them won. */
  static <V> V asStored(V value, Codec<V> codec) {
    return codec.decode(codec.encode(value));
  }
}
