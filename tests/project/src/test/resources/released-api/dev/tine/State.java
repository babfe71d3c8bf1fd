package dev.tine;

public final class State<K, V> {
  public static final java.lang.String GLOBAL = "global";
  public java.lang.String name() { throw null; }
  public dev.tine.Stream<dev.tine.Keyed<K,V>> newValuesStream() { throw null; }
  public dev.tine.State<K,V> bySubject() { throw null; }
  public dev.tine.State<K,V> bySubject(java.lang.String arg0) { throw null; }
  public dev.tine.State<K,V> carryLate() { throw null; }
  public dev.tine.State<K,V> emitWhen(java.lang.String arg0, java.util.function.BiPredicate<? super K,? super V> arg1) { throw null; }
  public <L, W> dev.tine.State<K,V> emitWhen(java.lang.String arg0, dev.tine.State<L,W> arg1, java.util.function.Function<? super K,? extends L> arg2, java.util.function.BiPredicate<? super V,? super W> arg3) { throw null; }
  public dev.tine.State<K,V> emitOnClose(java.lang.String arg0) { throw null; }
  State() { }
}
