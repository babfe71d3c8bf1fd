package dev.tine;

public interface SubtractingAggregator<T, A, R> extends dev.tine.CombinerAggregator<T,A,R> {
  public abstract A negate(A arg0);
}
