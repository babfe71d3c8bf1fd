package dev.tine.testing;

public final class Laws {
  public static <T, A, R> void checkCombiner(dev.tine.CombinerAggregator<T,A,R> arg0, java.util.List<? extends T> arg1) { throw null; }
  public static <T, A, R> void checkCombiner(dev.tine.CombinerAggregator<T,A,R> arg0, java.util.List<? extends T> arg1, java.util.function.BiPredicate<? super R,? super R> arg2) { throw null; }
  public static <T, A> void checkReducer(dev.tine.ReducerAggregator<T,A> arg0, java.util.List<? extends T> arg1) { throw null; }
  public static <T> void checkCodec(dev.tine.Codec<T> arg0, java.util.List<? extends T> arg1) { throw null; }
  public static <T> void checkCodec(dev.tine.Codec<T> arg0, java.util.List<? extends T> arg1, java.util.function.BiPredicate<? super T,? super T> arg2) { throw null; }
  Laws() { }
}
