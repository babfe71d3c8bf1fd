package dev.tine;

public interface Decoder<T> {
  public abstract T decode(byte[] arg0);
  public default byte[] canonical(byte[] arg0) { throw null; }
}
