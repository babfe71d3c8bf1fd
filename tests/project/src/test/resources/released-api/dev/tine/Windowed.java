package dev.tine;

public record Windowed<K>(K key, dev.tine.Window window) {
  public final java.lang.String toString() { throw null; }
  public final int hashCode() { throw null; }
  public final boolean equals(java.lang.Object arg0) { throw null; }
  public K key() { throw null; }
  public dev.tine.Window window() { throw null; }
}
