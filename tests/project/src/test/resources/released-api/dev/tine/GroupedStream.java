package dev.tine;

public final class GroupedStream<K, T> {
  public dev.tine.GroupedStream<dev.tine.Windowed<K>,T> window(dev.tine.Windows arg0, java.util.function.Function<? super T,java.time.Instant> arg1) { throw null; }
  public dev.tine.GroupedStream<dev.tine.Windowed<K>,T> window(java.util.function.Function<? super T,dev.tine.Windows> arg0, java.util.function.Function<? super T,java.time.Instant> arg1) { throw null; }
  public <R> dev.tine.Stream<dev.tine.Keyed<K,R>> aggregate(dev.tine.CombinerAggregator<? super T,?,R> arg0) { throw null; }
  public <R> dev.tine.Stream<dev.tine.Keyed<K,R>> aggregate(dev.tine.ReducerAggregator<? super T,R> arg0) { throw null; }
  public <R> dev.tine.Stream<dev.tine.Keyed<K,R>> aggregate(dev.tine.Aggregator<? super T,?,R> arg0) { throw null; }
  public <R> dev.tine.State<K,R> persistentAggregate(java.lang.String arg0, dev.tine.CombinerAggregator<? super T,?,R> arg1) { throw null; }
  public <R> dev.tine.State<K,R> persistentAggregate(java.lang.String arg0, dev.tine.CombinerAggregator<? super T,?,R> arg1, dev.tine.Storage arg2) { throw null; }
  public <R> dev.tine.State<K,R> persistentAggregate(java.lang.String arg0, dev.tine.ReducerAggregator<? super T,R> arg1) { throw null; }
  public <R> dev.tine.State<K,R> persistentAggregate(java.lang.String arg0, dev.tine.ReducerAggregator<? super T,R> arg1, dev.tine.Storage arg2) { throw null; }
  public dev.tine.Gauge<K> persistentGauge(java.lang.String arg0, java.util.function.Function<? super T,java.time.Instant> arg1, java.util.function.Function<? super T,java.math.BigDecimal> arg2) { throw null; }
  GroupedStream() { }
}
