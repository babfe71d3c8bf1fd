package dev.tine;

public final class Aggregators {
  public static <T> dev.tine.CombinerAggregator<T,java.lang.Long,java.lang.Long> count() { throw null; }
  public static dev.tine.CombinerAggregator<java.lang.Long,java.lang.Long,java.lang.Long> sum() { throw null; }
  public static <T> dev.tine.CombinerAggregator<T,java.lang.Long,java.lang.Long> sum(java.util.function.ToLongFunction<? super T> arg0) { throw null; }
  public static <T> dev.tine.CombinerAggregator<T,java.math.BigDecimal,java.math.BigDecimal> decimalSum(java.util.function.Function<? super T,java.math.BigDecimal> arg0) { throw null; }
  public static <T> dev.tine.CombinerAggregator<T,?,java.math.BigDecimal> average(java.util.function.Function<? super T,? extends java.lang.Number> arg0) { throw null; }
  public static <T, V extends java.lang.Comparable<? super V>> dev.tine.CombinerAggregator<T,V,V> min(java.util.function.Function<? super T,? extends V> arg0, dev.tine.Codec<V> arg1) { throw null; }
  public static <T, V extends java.lang.Comparable<? super V>> dev.tine.CombinerAggregator<T,V,V> max(java.util.function.Function<? super T,? extends V> arg0, dev.tine.Codec<V> arg1) { throw null; }
  public static <T> dev.tine.CombinerAggregator<T,T,T> minBy(java.util.Comparator<? super T> arg0, dev.tine.Codec<T> arg1) { throw null; }
  public static <T> dev.tine.CombinerAggregator<T,T,T> maxBy(java.util.Comparator<? super T> arg0, dev.tine.Codec<T> arg1) { throw null; }
  public static <T, V> dev.tine.CombinerAggregator<T,?,V> latest(java.util.function.Function<? super T,java.time.Instant> arg0, java.util.function.Function<? super T,? extends V> arg1, dev.tine.Codec<V> arg2) { throw null; }
  public static <T> dev.tine.CombinerAggregator<T,?,java.lang.Long> distinctCount(java.util.function.Function<? super T,java.lang.String> arg0) { throw null; }
  public static <T> dev.tine.CombinerAggregator<T,?,java.lang.Long> approximateDistinctCount(java.util.function.Function<? super T,java.lang.String> arg0) { throw null; }
  public static <T> dev.tine.CombinerAggregator<T,?,java.util.List<java.lang.Double>> quantiles(java.util.function.ToDoubleFunction<? super T> arg0, double... arg1) { throw null; }
  public static <T, A> dev.tine.CombinerAggregator<T,A,A> combiner(java.lang.String arg0, dev.tine.Codec<A> arg1, java.util.function.Function<? super T,? extends A> arg2, java.util.function.BinaryOperator<A> arg3, java.util.function.Supplier<? extends A> arg4) { throw null; }
  public static <T, A> dev.tine.ReducerAggregator<T,A> reducer(java.lang.String arg0, dev.tine.Codec<A> arg1, java.util.function.Supplier<? extends A> arg2, java.util.function.BiFunction<A,? super T,? extends A> arg3) { throw null; }
  public static <T, X, Y, R> dev.tine.CombinerAggregator<T,?,R> chain(dev.tine.CombinerAggregator<? super T,?,X> arg0, dev.tine.CombinerAggregator<? super T,?,Y> arg1, java.util.function.BiFunction<? super X,? super Y,? extends R> arg2) { throw null; }
  public static <T, X, Y, R> dev.tine.Aggregator<T,?,R> chain(dev.tine.Aggregator<? super T,?,X> arg0, dev.tine.Aggregator<? super T,?,Y> arg1, java.util.function.BiFunction<? super X,? super Y,? extends R> arg2) { throw null; }
  Aggregators() { }
}
