package dev.tine.testing;

public final class LocalDriver {
  public static record Entry(java.lang.String id, java.lang.String name, java.lang.String key, java.lang.String value) {
    public final java.lang.String toString() { throw null; }
    public final int hashCode() { throw null; }
    public final boolean equals(java.lang.Object arg0) { throw null; }
    public java.lang.String id() { throw null; }
    public java.lang.String name() { throw null; }
    public java.lang.String key() { throw null; }
    public java.lang.String value() { throw null; }
  }
  public static record Change(java.lang.String key, java.lang.String before, java.lang.String after) {
    public final java.lang.String toString() { throw null; }
    public final int hashCode() { throw null; }
    public final boolean equals(java.lang.Object arg0) { throw null; }
    public java.lang.String key() { throw null; }
    public java.lang.String before() { throw null; }
    public java.lang.String after() { throw null; }
  }
  public static record Event(java.lang.String ref, java.time.Instant time, java.lang.String record, boolean cancelled) {
    public final java.lang.String toString() { throw null; }
    public final int hashCode() { throw null; }
    public final boolean equals(java.lang.Object arg0) { throw null; }
    public java.lang.String ref() { throw null; }
    public java.time.Instant time() { throw null; }
    public java.lang.String record() { throw null; }
    public boolean cancelled() { throw null; }
  }
  public static record DeadLetter(java.lang.String stream, java.lang.String record, java.lang.String cause) {
    public final java.lang.String toString() { throw null; }
    public final int hashCode() { throw null; }
    public final boolean equals(java.lang.Object arg0) { throw null; }
    public java.lang.String stream() { throw null; }
    public java.lang.String record() { throw null; }
    public java.lang.String cause() { throw null; }
  }
  public LocalDriver(dev.tine.Topology arg0) { throw null; }
  public LocalDriver(dev.tine.Topology arg0, java.time.InstantSource arg1) { throw null; }
  public void deploy(dev.tine.Topology arg0) { throw null; }
  public void feed(java.lang.String arg0, java.lang.String... arg1) { throw null; }
  public void feed(java.lang.String arg0, java.util.List<java.lang.String> arg1) { throw null; }
  public void feedBytes(java.lang.String arg0, java.util.List<byte[]> arg1) { throw null; }
  public java.lang.String drpc(java.lang.String arg0, java.lang.String arg1) { throw null; }
  public <K, V> java.util.Map<K,V> state(dev.tine.State<K,V> arg0) { throw null; }
  public java.util.Map<java.lang.Object,java.lang.Object> state(java.lang.String arg0) { throw null; }
  public java.util.List<dev.tine.testing.LocalDriver.DeadLetter> deadLetters() { throw null; }
  public java.util.List<dev.tine.testing.LocalDriver.Event> events(java.lang.String arg0) { throw null; }
  public java.util.List<dev.tine.testing.LocalDriver.Event> events(java.lang.String arg0, java.time.Instant arg1, java.time.Instant arg2) { throw null; }
  public java.util.List<java.lang.String> close(java.time.Instant arg0) { throw null; }
  public java.util.List<java.lang.String> rebuild(java.lang.String arg0) { throw null; }
  public java.util.List<java.lang.String> rebuild(java.lang.String arg0, boolean arg1) { throw null; }
  public java.util.List<dev.tine.testing.LocalDriver.Change> dryRun(java.lang.String arg0) { throw null; }
  public java.util.List<java.lang.String> cancel(java.lang.String arg0) { throw null; }
  public java.util.List<java.lang.String> erase(java.lang.String arg0) { throw null; }
  public java.util.List<dev.tine.testing.LocalDriver.Entry> outbox() { throw null; }
}
