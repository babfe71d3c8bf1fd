package dev.tine;

public final class Windows {
  public static dev.tine.Windows tumbling(java.time.Duration arg0) { throw null; }
  public static dev.tine.Windows sliding(java.time.Duration arg0, java.time.Duration arg1) { throw null; }
  public static dev.tine.Windows days(java.time.ZoneId arg0) { throw null; }
  public static dev.tine.Windows months(java.time.ZoneId arg0) { throw null; }
  public static dev.tine.Windows months(java.time.ZoneId arg0, int arg1) { throw null; }
  public static dev.tine.Windows weeks(java.time.ZoneId arg0, java.time.DayOfWeek arg1) { throw null; }
  public static dev.tine.Windows quarters(java.time.ZoneId arg0) { throw null; }
  public static dev.tine.Windows years(java.time.ZoneId arg0) { throw null; }
  public dev.tine.Windows allowedLateness(java.time.Duration arg0) { throw null; }
  public dev.tine.Windows retention(java.time.Duration arg0) { throw null; }
  public java.util.List<dev.tine.Window> containing(java.time.Instant arg0) { throw null; }
  public dev.tine.Window named(java.lang.String arg0) { throw null; }
  Windows() { }
}
