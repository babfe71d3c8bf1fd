package dev.tine.client;

public final class Producer implements java.lang.AutoCloseable {
  public static record Report(long applied, long duplicates, long deadLetters, long foundDone, java.util.List<dev.tine.client.Producer.DeadLetter> firstDeadLetters) {
    public final java.lang.String toString() { throw null; }
    public final int hashCode() { throw null; }
    public final boolean equals(java.lang.Object arg0) { throw null; }
    public long applied() { throw null; }
    public long duplicates() { throw null; }
    public long deadLetters() { throw null; }
    public long foundDone() { throw null; }
    public java.util.List<dev.tine.client.Producer.DeadLetter> firstDeadLetters() { throw null; }
  }
  public static record DeadLetter(java.lang.String id, java.lang.String event, java.lang.String cause) {
    public final java.lang.String toString() { throw null; }
    public final int hashCode() { throw null; }
    public final boolean equals(java.lang.Object arg0) { throw null; }
    public java.lang.String id() { throw null; }
    public java.lang.String event() { throw null; }
    public java.lang.String cause() { throw null; }
  }
  public synchronized void send(java.lang.Object arg0) { throw null; }
  public synchronized dev.tine.client.Producer.Report flush() { throw null; }
  public synchronized java.util.List<java.lang.String> abandon() { throw null; }
  public synchronized void close() { throw null; }
  Producer() { }
}
