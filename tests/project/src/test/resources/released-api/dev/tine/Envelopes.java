package dev.tine;

public final class Envelopes {
  public static dev.tine.Envelope gzip() { throw null; }
  public static dev.tine.Envelope lines() { throw null; }
  public static dev.tine.Envelope json() { throw null; }
  public static dev.tine.Envelope sns() { throw null; }
  public static dev.tine.Envelope eventBridge() { throw null; }
  public static dev.tine.Envelope cloudWatchLogs() { throw null; }
  public static dev.tine.Envelope cloudWatchLogEvents() { throw null; }
  Envelopes() { }
}
