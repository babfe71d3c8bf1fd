package dev.tine;

public record Window(java.lang.String name, java.time.Instant start, java.time.Instant end) {
  public final java.lang.String toString() { throw null; }
  public final int hashCode() { throw null; }
  public final boolean equals(java.lang.Object arg0) { throw null; }
  public java.lang.String name() { throw null; }
  public java.time.Instant start() { throw null; }
  public java.time.Instant end() { throw null; }
}
