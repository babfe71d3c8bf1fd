package dev.tine;

public final class CloudEvent<D> {
  public CloudEvent(java.util.Map<java.lang.String,java.lang.String> arg0, D arg1) { throw null; }
  public java.lang.String identity() { throw null; }
  public java.lang.String id() { throw null; }
  public java.lang.String source() { throw null; }
  public java.lang.String type() { throw null; }
  public java.lang.String subject() { throw null; }
  public java.time.Instant time() { throw null; }
  public D data() { throw null; }
  public boolean hasData() { throw null; }
  public java.util.Optional<java.lang.String> attribute(java.lang.String arg0) { throw null; }
  public boolean equals(java.lang.Object arg0) { throw null; }
  public int hashCode() { throw null; }
  public java.lang.String toString() { throw null; }
}
