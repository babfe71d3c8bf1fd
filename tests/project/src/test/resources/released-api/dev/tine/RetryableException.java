package dev.tine;

public class RetryableException extends java.lang.RuntimeException {
  public RetryableException(java.lang.String arg0) { throw null; }
  public RetryableException(java.lang.String arg0, java.lang.Throwable arg1) { throw null; }
}
