package dev.tine;

public record Keyed<K, V>(K key, V value) {
  public final java.lang.String toString() { throw null; }
  public final int hashCode() { throw null; }
  public final boolean equals(java.lang.Object arg0) { throw null; }
  public K key() { throw null; }
  public V value() { throw null; }
}
