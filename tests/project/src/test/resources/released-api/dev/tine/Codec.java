package dev.tine;

public interface Codec<T> {
  public abstract java.lang.String name();
  public abstract byte[] encode(T arg0);
  public abstract T decode(byte[] arg0);
  public default boolean isNumber() { throw null; }
  public default java.util.List<dev.tine.Codec<T>> earlierVersions() { throw null; }
  public default <O> dev.tine.Codec<T> upgradedFrom(dev.tine.Codec<O> arg0, java.util.function.Function<? super O,? extends T> arg1) { throw null; }
}
