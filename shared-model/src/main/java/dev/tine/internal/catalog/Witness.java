package dev.tine.internal.catalog;

import dev.tine.internal.flow.Faults;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.util.Optional;

/**
 * One recent record of a stream, with a digest of the id that it got. Functions cannot be compared,
 * so a deploy shows on this record that it gives the same ids. A stream whose history has its ids
 * needs none.
 */
public final class Witness {
  private static final int MOST_BYTES = 16 << 10;

  private Witness() {}

  /** Keeps a record that is being applied, unless one is kept that will last a while yet. */
  public static void offer(Work work, StreamSpec<?> stream, Bytes record, StreamSpec.Id id) {
    if (record.size() > MOST_BYTES
        || !work.catalog().erasing().isEmpty()
        || work.catalog().stream(stream.name()).historyHasIds(stream, work.now())) {
      return;
    }
    // It outlasts the ids of the records that come before it is replaced.
    long life = stream.horizon().toSeconds();
    long now = work.now() / 1000;
    Optional<Row> kept = work.transaction().snapshot().get(key(stream.storedName()));
    if (kept.filter(row -> row.last().expires() > now + life && fits(row, stream, id)).isEmpty()) {
      ByteWriter out =
          new ByteWriter().number(stream.idsVersion()).text(about(id)).text(digest(id.text()));
      work.transaction()
          .put(
              key(stream.storedName()),
              Value.binary(out.bytes(record.array()).toByteArray()),
              now + life + life / 8 + 1);
    }
  }

  /** Deletes them all, since nothing need tell whom they are about. */
  public static void forget(Work work) {
    work.transaction()
        .snapshot()
        .scan(Span.of(Own.WITNESSES, ""))
        .take(Integer.MAX_VALUE)
        .forEach(row -> work.transaction().delete(row.key()));
  }

  /** Whether a deploy gives the kept record another id than it got. */
  static boolean contradicts(View view, StreamSpec<?> stream) {
    Optional<Row> kept = view.snapshot().get(key(stream.storedName()));
    if (kept.isEmpty() || kept.get().last().expires() <= view.now() / 1000) {
      return false;
    }
    ByteReader in = reader(kept.get());
    int version = in.count();
    String about = in.text();
    String text = in.text();
    try {
      StreamSpec.Id id = stream.idOf(new Bytes(in.bytes()));
      return id != null
          && version >= stream.idsVersion()
          && !(text.equals(digest(id.text())) && (about.isEmpty() || about.equals(about(id))));
    } catch (RuntimeException e) {
      // This code cannot read the record, and so would count no copy of it either.
      var unused = Faults.blameable(e);
      return false;
    }
  }

  private static boolean fits(Row kept, StreamSpec<?> stream, StreamSpec.Id id) {
    ByteReader in = reader(kept);
    return in.count() >= stream.idsVersion() && in.text().isEmpty() == (id.about() == null);
  }

  private static ByteReader reader(Row row) {
    return new ByteReader(row.values().get(0).bytes().array());
  }

  private static String about(StreamSpec.Id id) {
    HistorySpec.Filing about = id.about();
    return about == null ? "" : digest(about.time() + " " + about.subject());
  }

  private static String digest(String text) {
    return Bytes.of(text).digest();
  }

  private static String key(String stream) {
    return Keys.of(Own.WITNESSES, stream);
  }
}
