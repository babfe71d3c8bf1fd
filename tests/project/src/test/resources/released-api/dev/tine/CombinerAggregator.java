package dev.tine;

public interface CombinerAggregator<T, A, R> {
  public abstract java.lang.String name();
  public abstract dev.tine.Codec<A> codec();
  public abstract A zero();
  public abstract A init(T arg0);
  public abstract A combine(A arg0, A arg1);
  public abstract R finish(A arg0);
  public default dev.tine.Aggregator<T,?,R> perBatch() { throw null; }
}
