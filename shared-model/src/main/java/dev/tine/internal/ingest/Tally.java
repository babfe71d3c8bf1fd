package dev.tine.internal.ingest;

/**
 * What became of the records of some messages.
 *
 * @param fresh the records that no offset, message id or idempotency key covered
 * @param dropped the records of a subject who is being erased
 * @param failures the dead letters that count towards the failure limit. A late record, for one,
 *     does not.
 */
record Tally(
    int messages,
    long fresh,
    long applied,
    long duplicates,
    long dropped,
    long deadLetters,
    long failures) {
  static final Tally NONE = new Tally(0, 0, 0, 0, 0, 0, 0);

  Tally plus(Tally other) {
    return new Tally(
        messages + other.messages,
        fresh + other.fresh,
        applied + other.applied,
        duplicates + other.duplicates,
        dropped + other.dropped,
        deadLetters + other.deadLetters,
        failures + other.failures);
  }

  /** The records that offsets, message ids and idempotency keys covered. */
  long covered() {
    return applied + duplicates + dropped + deadLetters - fresh;
  }
}
