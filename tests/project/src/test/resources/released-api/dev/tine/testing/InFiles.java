package dev.tine.testing;

public final class InFiles {
  public static dev.tine.Topology states(dev.tine.Topology arg0, java.lang.String... arg1) { throw null; }
  InFiles() { }
}
