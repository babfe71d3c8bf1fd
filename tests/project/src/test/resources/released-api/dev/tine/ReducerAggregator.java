package dev.tine;

public interface ReducerAggregator<T, A> {
  public abstract java.lang.String name();
  public abstract dev.tine.Codec<A> codec();
  public abstract A init();
  public abstract A reduce(A arg0, T arg1);
  public default dev.tine.Aggregator<T,?,A> perBatch() { throw null; }
}
