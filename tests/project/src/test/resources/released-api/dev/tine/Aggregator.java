package dev.tine;

public interface Aggregator<T, S, R> {
  public abstract S init();
  public abstract void aggregate(S arg0, T arg1, java.util.function.Consumer<? super R> arg2);
  public abstract void complete(S arg0, java.util.function.Consumer<? super R> arg1);
}
