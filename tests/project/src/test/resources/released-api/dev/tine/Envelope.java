package dev.tine;

public interface Envelope {
  public abstract java.util.List<byte[]> open(byte[] arg0);
}
