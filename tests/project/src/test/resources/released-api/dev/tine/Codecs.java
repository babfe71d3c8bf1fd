package dev.tine;

public final class Codecs {
  public static dev.tine.Codec<java.lang.Long> longs() { throw null; }
  public static dev.tine.Codec<java.math.BigDecimal> decimals() { throw null; }
  public static dev.tine.Codec<java.lang.String> text() { throw null; }
  public static dev.tine.Codec<java.time.Instant> instants() { throw null; }
  public static <T> dev.tine.Codec<T> json(java.lang.Class<T> arg0) { throw null; }
  Codecs() { }
}
