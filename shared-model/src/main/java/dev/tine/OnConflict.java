package dev.tine;

/** What becomes of a record whose event id has been used by a record with other content. */
public enum OnConflict {
  /** It is a dead letter, since it may be another event that would otherwise never be counted. */
  DEAD_LETTER,
  /**
   * It is dropped as a copy, and the record that was applied first stands. This suits producers
   * whose retries differ in a field that does not matter, such as one for tracing.
   */
  KEEP_FIRST
}
