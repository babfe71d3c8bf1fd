package dev.tine.internal.ingest;

/**
 * What became of the records of some messages.
 *
 * @param fresh the records that no shard's, message's or request's receipt covered
 * @param failures the dead letters that count towards the failure limit. A late record, for one,
 *     does not.
 */
record Tally(
    int messages, long fresh, long applied, long duplicates, long deadLetters, long failures) {
  static final Tally NONE = new Tally(0, 0, 0, 0, 0, 0);

  static Tally ofDuplicates(int messages, long records) {
    return new Tally(messages, 0, 0, records, 0, 0);
  }

  Tally plus(Tally other) {
    return new Tally(
        messages + other.messages,
        fresh + other.fresh,
        applied + other.applied,
        duplicates + other.duplicates,
        deadLetters + other.deadLetters,
        failures + other.failures);
  }
}
