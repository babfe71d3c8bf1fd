package dev.tine.testing;

public final class ManualClock implements java.time.InstantSource {
  public ManualClock(java.time.Instant arg0) { throw null; }
  public synchronized void advance(java.time.Duration arg0) { throw null; }
  public synchronized java.time.Instant instant() { throw null; }
}
