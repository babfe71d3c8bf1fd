package dev.tine;

public final class Gauge<K> {
  public static interface Summary {
    public abstract java.math.BigDecimal sum(java.time.Duration arg0, int arg1);
    public abstract java.math.BigDecimal peak();
  }
  public static interface Reader<K> {
    public abstract dev.tine.Gauge.Summary over(K arg0, java.time.Instant arg1, java.time.Instant arg2);
    public default dev.tine.Gauge.Summary over(K arg0, dev.tine.Window arg1) { throw null; }
  }
  public java.lang.String name() { throw null; }
  public dev.tine.Gauge<K> bySubject() { throw null; }
  public dev.tine.Gauge<K> bySubject(java.lang.String arg0) { throw null; }
  public dev.tine.Gauge<K> carryLate() { throw null; }
  Gauge() { }
}
