package dev.tine;

public interface StateReader<K, V> {
  public abstract V get(K arg0);
  public abstract java.util.List<dev.tine.Keyed<K,V>> range(java.lang.String... arg0);
  public abstract java.util.List<dev.tine.Keyed<K,V>> top(int arg0, java.util.Comparator<? super V> arg1, java.lang.String... arg2);
  public default dev.tine.KeyRange<K,V> select(java.lang.String... arg0) { throw null; }
  public default boolean isFinal(dev.tine.Window arg0) { throw null; }
}
