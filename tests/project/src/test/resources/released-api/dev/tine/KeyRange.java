package dev.tine;

public interface KeyRange<K, V> {
  public static record Page<K, V>(java.util.List<dev.tine.Keyed<K,V>> items, java.lang.String cursor) {
    public final java.lang.String toString() { throw null; }
    public final int hashCode() { throw null; }
    public final boolean equals(java.lang.Object arg0) { throw null; }
    public java.util.List<dev.tine.Keyed<K,V>> items() { throw null; }
    public java.lang.String cursor() { throw null; }
  }
  public abstract dev.tine.KeyRange<K,V> from(java.lang.String arg0);
  public abstract dev.tine.KeyRange<K,V> to(java.lang.String arg0);
  public abstract dev.tine.KeyRange<K,V> from(java.time.Instant arg0);
  public abstract dev.tine.KeyRange<K,V> to(java.time.Instant arg0);
  public abstract dev.tine.KeyRange<K,V> inWindow(java.lang.String arg0);
  public abstract java.util.List<dev.tine.Keyed<K,V>> list();
  public abstract dev.tine.KeyRange.Page<K,V> page(int arg0, java.lang.String arg1);
  public abstract java.util.List<dev.tine.Keyed<K,V>> top(int arg0, java.util.Comparator<? super V> arg1);
  public abstract long count();
}
