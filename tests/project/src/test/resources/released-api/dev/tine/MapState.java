package dev.tine;

public interface MapState<K, V> {
  public abstract V get(K arg0);
  public abstract java.util.Map<K,V> getAll(java.util.Collection<? extends K> arg0);
  public abstract void put(K arg0, V arg1);
  public abstract void remove(K arg0);
}
