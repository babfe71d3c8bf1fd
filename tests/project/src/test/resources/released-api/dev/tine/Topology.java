package dev.tine;

public final class Topology {
  public Topology(java.lang.String arg0) { throw null; }
  public <T> dev.tine.Source<T> newStream(java.lang.String arg0, dev.tine.Decoder<T> arg1) { throw null; }
  public dev.tine.Stream<java.lang.String> newDrpcStream(java.lang.String arg0) { throw null; }
  public <A extends java.lang.Record> dev.tine.Stream<A> newDrpcStream(java.lang.String arg0, java.lang.Class<A> arg1) { throw null; }
  public dev.tine.Topology failureLimit(double arg0, int arg1) { throw null; }
}
