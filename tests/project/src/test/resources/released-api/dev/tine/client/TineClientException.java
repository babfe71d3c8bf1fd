package dev.tine.client;

public final class TineClientException extends java.lang.RuntimeException {
  public TineClientException(int arg0, java.lang.String arg1, java.lang.Throwable arg2) { throw null; }
  public int status() { throw null; }
}
