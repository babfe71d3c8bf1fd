package dev.tine;

import java.time.Instant;
import java.util.List;

/**
 * The states as of one txid. Reading one that is still being filled is refused, over HTTP with a
 * 409. Only Tine implements this, and a release may add methods.
 */
public interface StateReads {
  /** A state. */
  <K, V> StateReader<K, V> state(State<K, V> state);

  /** A gauge. */
  <K> Gauge.Reader<K> gauge(Gauge<K> gauge);

  /**
   * Every window that ends by this time is closed. Before the first close it is {@link
   * Instant#MIN}.
   */
  Instant closedBefore();

  /**
   * The time from which a state lacks no record, or {@link Instant#MIN}. It is later for a state
   * that was added, or declared again, when part of the history had expired. Of windows, it has
   * those that start then or later.
   */
  Instant completeFrom(State<?, ?> state);

  /**
   * The periods that start before a time, and for which a close has issued a subject any line of
   * the {@link Statement} with this name, even one that has been credited since. They come earliest
   * first, and all their lines are read.
   */
  List<Window> issuedPeriods(String statement, String subject, Instant before);
}
