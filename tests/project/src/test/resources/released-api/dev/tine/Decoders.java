package dev.tine;

public final class Decoders {
  public static dev.tine.Decoder<java.lang.String> text() { throw null; }
  public static dev.tine.Decoder<byte[]> bytes() { throw null; }
  public static <T> dev.tine.Decoder<T> json(java.lang.Class<T> arg0) { throw null; }
  public static <T> dev.tine.Decoder<T> json(java.lang.Class<T> arg0, dev.tine.Times arg1) { throw null; }
  public static <D> dev.tine.Decoder<dev.tine.CloudEvent<D>> cloudEvents(java.lang.Class<D> arg0) { throw null; }
  public static <D> dev.tine.Decoder<dev.tine.CloudEvent<D>> cloudEvents(java.lang.Class<D> arg0, dev.tine.Times arg1) { throw null; }
  Decoders() { }
}
