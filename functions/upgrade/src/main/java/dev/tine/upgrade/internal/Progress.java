package dev.tine.upgrade.internal;

import dev.tine.internal.catalog.Own;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.util.List;
import java.util.Optional;

/**
 * How far the copy has got. It is one key of the log, which each step reads and writes in its own
 * txid. So a step happens once, whoever takes it, and none commits after the last.
 *
 * @param copied the states whose values are copied
 * @param source the index of the one in hand
 * @param checks how many checks have found differences
 */
record Progress(
    Phase phase, List<String> copied, int source, Bytes cursor, Counts counts, int checks) {
  /** A cursor may name a subject, and every erase purges the earlier values of this key space. */
  static final String KEY = Keys.of(Own.LETTER_BYTES, "upgrade");

  /** Their order is stored. */
  enum Phase {
    COPYING,
    /** It reads the old data again, and copies anew what the log does not have. */
    CHECKING,
    /** It frees the event ids of cancelled records. */
    CANCELS,
    /** It notes the keys whose conditions are still to be tested. */
    CHORES,
    DONE
  }

  /** What one pass over the old data has found so far. */
  record Counts(long facts, long letters, long differences) {
    static final Counts NONE = new Counts(0, 0, 0);

    Counts plus(List<Fact> found, int differing) {
      return new Counts(
          facts + found.size(),
          letters + found.stream().filter(Fact.Letter.class::isInstance).count(),
          differences + differing);
    }
  }

  static Progress start(List<String> copied) {
    return new Progress(Phase.COPYING, copied, 0, Bytes.EMPTY, Counts.NONE, 0);
  }

  static Progress in(Row row) {
    ByteReader in = new ByteReader(row.values().get(0).bytes().array());
    return new Progress(
        in.choice(Phase.values()),
        in.texts(),
        in.count(),
        new Bytes(in.bytes()),
        new Counts(in.number(), in.number(), in.number()),
        in.count());
  }

  void store(Transaction transaction) {
    ByteWriter out = new ByteWriter().choice(Phase.values(), phase).texts(copied).number(source);
    out.bytes(cursor.array()).number(counts.facts()).number(counts.letters());
    transaction.put(
        KEY, Value.binary(out.number(counts.differences()).number(checks).toByteArray()));
  }

  /** At the start of a phase. */
  Progress in(Phase next) {
    int failed = checks + (counts.differences() > 0 ? 1 : 0);
    return new Progress(next, copied, 0, Bytes.EMPTY, Counts.NONE, failed);
  }

  /** After a page, whose source has more if it has given a cursor. */
  Progress after(Optional<Bytes> next, Counts sums) {
    return new Progress(
        phase,
        copied,
        next.isPresent() ? source : source + 1,
        next.orElse(Bytes.EMPTY),
        sums,
        checks);
  }

  String describe() {
    return switch (phase) {
      case COPYING -> counts.facts() + " keys have been copied";
      case CHECKING -> "all keys have been copied, and " + counts.facts() + " have been checked";
      case CANCELS, CHORES, DONE -> "all keys have been copied and checked";
    };
  }
}
