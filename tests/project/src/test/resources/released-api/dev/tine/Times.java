package dev.tine;

public final class Times {
  public static dev.tine.Times epoch(java.util.concurrent.TimeUnit arg0) { throw null; }
  public static dev.tine.Times local(java.time.ZoneId arg0) { throw null; }
  public dev.tine.Times orLocal(java.time.ZoneId arg0) { throw null; }
  Times() { }
}
