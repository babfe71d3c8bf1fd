package dev.tine;

public sealed class Stream<T> permits dev.tine.Source {
  public dev.tine.Stream<T> parallelismHint(int arg0) { throw null; }
  public <R> dev.tine.Stream<R> each(java.util.function.Function<? super T,? extends java.lang.Iterable<? extends R>> arg0) { throw null; }
  public <R> dev.tine.Stream<R> map(java.util.function.Function<? super T,? extends R> arg0) { throw null; }
  public dev.tine.Stream<T> filter(java.util.function.Predicate<? super T> arg0) { throw null; }
  public dev.tine.Stream<T> filterNull() { throw null; }
  public dev.tine.Stream<T> peek(java.util.function.Consumer<? super T> arg0) { throw null; }
  public dev.tine.GroupedStream<java.lang.String,T> groupBy(java.util.function.Function<? super T,java.lang.String> arg0) { throw null; }
  public <K> dev.tine.GroupedStream<K,T> groupBy(java.util.function.Function<? super T,? extends K> arg0, java.lang.Class<K> arg1) { throw null; }
  public <R> dev.tine.Stream<R> aggregate(dev.tine.CombinerAggregator<? super T,?,R> arg0) { throw null; }
  public <R> dev.tine.Stream<R> aggregate(dev.tine.ReducerAggregator<? super T,R> arg0) { throw null; }
  public <R> dev.tine.Stream<R> aggregate(dev.tine.Aggregator<? super T,?,R> arg0) { throw null; }
  public <R> dev.tine.Stream<R> partitionAggregate(dev.tine.CombinerAggregator<? super T,?,R> arg0) { throw null; }
  public <R> dev.tine.Stream<R> partitionAggregate(dev.tine.ReducerAggregator<? super T,R> arg0) { throw null; }
  public <R> dev.tine.Stream<R> partitionAggregate(dev.tine.Aggregator<? super T,?,R> arg0) { throw null; }
  public dev.tine.Stream<T> firstN(int arg0, java.util.Comparator<? super T> arg1) { throw null; }
  public dev.tine.Stream<T> min(java.util.Comparator<? super T> arg0) { throw null; }
  public dev.tine.Stream<T> max(java.util.Comparator<? super T> arg0) { throw null; }
  public dev.tine.Stream<T> merge(dev.tine.Stream<? extends T> arg0) { throw null; }
  public <U, K, R> dev.tine.Stream<R> join(dev.tine.Stream<U> arg0, java.util.function.Function<? super T,? extends K> arg1, java.util.function.Function<? super U,? extends K> arg2, java.util.function.BiFunction<? super T,? super U,? extends R> arg3) { throw null; }
  public <U, K, R> dev.tine.Stream<R> leftJoin(dev.tine.Stream<U> arg0, java.util.function.Function<? super T,? extends K> arg1, java.util.function.Function<? super U,? extends K> arg2, java.util.function.BiFunction<? super T,? super U,? extends R> arg3) { throw null; }
  public <U, K, R> dev.tine.Stream<R> outerJoin(dev.tine.Stream<U> arg0, java.util.function.Function<? super T,? extends K> arg1, java.util.function.Function<? super U,? extends K> arg2, java.util.function.BiFunction<? super T,? super U,? extends R> arg3) { throw null; }
  public <V> dev.tine.Stream<V> stateQuery(dev.tine.State<? super T,V> arg0) { throw null; }
  public <K, V, R> dev.tine.Stream<R> stateQuery(dev.tine.State<K,V> arg0, java.util.function.Function<? super T,? extends K> arg1, java.util.function.BiFunction<? super T,? super V,? extends R> arg2) { throw null; }
  public <K, V, R> dev.tine.Stream<R> stateQuery(dev.tine.State<K,V> arg0, java.util.function.BiFunction<dev.tine.StateReader<K,V>,? super T,? extends java.lang.Iterable<? extends R>> arg1) { throw null; }
  public <K, R> dev.tine.Stream<R> stateQuery(dev.tine.Gauge<K> arg0, java.util.function.BiFunction<dev.tine.Gauge.Reader<K>,? super T,? extends java.lang.Iterable<? extends R>> arg1) { throw null; }
  public <K, V, R> dev.tine.Stream<R> lookup(dev.tine.State<K,V> arg0, java.util.function.Function<? super T,? extends K> arg1, java.util.function.BiFunction<? super T,? super V,? extends R> arg2) { throw null; }
  public <R> dev.tine.State<java.lang.String,R> persistentAggregate(java.lang.String arg0, dev.tine.CombinerAggregator<? super T,?,R> arg1) { throw null; }
  public <R> dev.tine.State<java.lang.String,R> persistentAggregate(java.lang.String arg0, dev.tine.CombinerAggregator<? super T,?,R> arg1, dev.tine.Storage arg2) { throw null; }
  public <R> dev.tine.State<java.lang.String,R> persistentAggregate(java.lang.String arg0, dev.tine.ReducerAggregator<? super T,R> arg1) { throw null; }
  public <R> dev.tine.State<java.lang.String,R> persistentAggregate(java.lang.String arg0, dev.tine.ReducerAggregator<? super T,R> arg1, dev.tine.Storage arg2) { throw null; }
  public <K, V> dev.tine.State<K,V> partitionPersist(java.lang.String arg0, java.lang.Class<K> arg1, dev.tine.Codec<V> arg2, java.util.function.BiConsumer<dev.tine.MapState<K,V>,java.util.List<T>> arg3) { throw null; }
  public <K, V> dev.tine.State<K,V> partitionPersist(java.lang.String arg0, java.lang.Class<K> arg1, dev.tine.Codec<V> arg2, java.util.function.BiConsumer<dev.tine.MapState<K,V>,java.util.List<T>> arg3, dev.tine.Storage arg4) { throw null; }
  Stream() { }
}
