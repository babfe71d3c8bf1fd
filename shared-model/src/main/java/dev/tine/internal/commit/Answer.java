package dev.tine.internal.commit;

/** What became of a {@link Transaction}. */
public sealed interface Answer<R> {
  /**
   * It has committed.
   *
   * @param millis the time from its attempt's first read to the commit
   */
  record Committed<R>(R result, int lane, long txid, String attempt, long millis)
      implements Answer<R> {}

  /** It was only to be rehearsed, and this is what it would have done. */
  record Rehearsed<R>(R result) implements Answer<R> {}

  /** Committed receipts show that all of it has been done before. */
  record AlreadyDone<R>() implements Answer<R> {}

  /** It has too many writes for the time that is left. A part with this many would fit. */
  record Split<R>(R result, long writes) implements Answer<R> {}

  /** The time ran out or the store failed. It may have committed, which a retry will find out. */
  record Retry<R>(String reason) implements Answer<R> {}
}
