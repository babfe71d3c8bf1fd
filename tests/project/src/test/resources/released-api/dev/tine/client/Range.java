package dev.tine.client;

public final class Range<V> {
  public static record Entry<V>(java.util.List<java.lang.String> key, V value) {
    public final java.lang.String toString() { throw null; }
    public final int hashCode() { throw null; }
    public final boolean equals(java.lang.Object arg0) { throw null; }
    public java.util.List<java.lang.String> key() { throw null; }
    public V value() { throw null; }
  }
  public dev.tine.client.Range<V> from(java.lang.String arg0) { throw null; }
  public dev.tine.client.Range<V> to(java.lang.String arg0) { throw null; }
  public dev.tine.client.Range<V> inWindow(java.lang.String arg0) { throw null; }
  public java.util.stream.Stream<dev.tine.client.Range.Entry<V>> stream() { throw null; }
  Range() { }
}
