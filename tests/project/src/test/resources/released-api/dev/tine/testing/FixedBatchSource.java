package dev.tine.testing;

public final class FixedBatchSource {
  public FixedBatchSource(int arg0, java.lang.String... arg1) { throw null; }
  public java.util.List<java.lang.String> nextBatch() { throw null; }
}
