package dev.tine;

public final class Source<T> extends dev.tine.Stream<T> {
  public dev.tine.Source<T> parallelismHint(int arg0) { throw null; }
  public dev.tine.Source<T> unwrap(dev.tine.Envelope arg0) { throw null; }
  public dev.tine.Source<T> dedupeBy(java.util.function.Function<? super T,java.lang.String> arg0, java.time.Duration arg1) { throw null; }
  public dev.tine.Source<T> dedupeBy(java.util.function.Function<? super T,java.lang.String> arg0, java.time.Duration arg1, dev.tine.OnConflict arg2) { throw null; }
  public dev.tine.Source<T> idsBySubject(java.util.function.Function<? super T,java.lang.String> arg0, java.util.function.Function<? super T,java.time.Instant> arg1) { throw null; }
  public dev.tine.Source<T> refuseAhead(java.util.function.Function<? super T,java.time.Instant> arg0, java.time.Duration arg1) { throw null; }
  public dev.tine.Source<T> keepHistory(java.util.function.Function<? super T,java.lang.String> arg0, java.util.function.Function<? super T,java.time.Instant> arg1, java.time.Duration arg2) { throw null; }
  public dev.tine.Source<T> failureLimit(double arg0, int arg1) { throw null; }
  public dev.tine.Source<T> transactional() { throw null; }
  public dev.tine.Source<T> nonTransactional() { throw null; }
  Source() { }
}
