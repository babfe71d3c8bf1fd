package dev.tine.testing;

public final class FaultSimulation {
  public static void check(java.util.function.Supplier<dev.tine.Topology> arg0, java.lang.String arg1, java.util.List<java.lang.String> arg2) { throw null; }
  public static void check(java.util.function.Supplier<dev.tine.Topology> arg0, java.lang.String arg1, java.util.List<java.lang.String> arg2, int arg3, java.time.Instant arg4) { throw null; }
  public static void check(java.util.function.Supplier<dev.tine.Topology> arg0, java.util.Map<java.lang.String,java.util.List<java.lang.String>> arg1, int arg2, java.time.Instant arg3) { throw null; }
  public static void checkBytes(java.util.function.Supplier<dev.tine.Topology> arg0, java.lang.String arg1, java.util.List<byte[]> arg2, int arg3, java.time.Instant arg4) { throw null; }
  FaultSimulation() { }
}
