package dev.tine.internal.catalog;

import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.time.Duration;

/**
 * How a stream has kept its event ids.
 *
 * @param version what the topology has declared as {@code idsVersion}
 * @param build the only one that has registered since {@code doubtBefore} was set, or ""
 * @param doubtBefore a record dated before this epoch millisecond may have been applied by a build
 *     that gives other ids, so a copy of it is also looked for in the history
 * @param since the epoch millisecond from which the stream has had ids of this version
 * @param millis the shortest horizon that any deploy has given them
 */
public record StoredIds(
    Form form, int version, String build, long doubtBefore, long since, long millis) {
  static final StoredIds UNKNOWN =
      new StoredIds(Form.UNKNOWN, 1, "", Long.MIN_VALUE, Long.MIN_VALUE, Long.MAX_VALUE);

  /** Builds run side by side, and producers' clocks are ahead, by less than this. */
  private static final long DOUBT_MILLIS = Duration.ofMinutes(30).toMillis();

  /** Their order is stored. */
  public enum Form {
    UNKNOWN,
    NONE,
    IN_CELLS,
    BY_SUBJECT;

    static Form of(StreamSpec<?> stream) {
      if (!stream.hasEventIds()) {
        return NONE;
      }
      return stream.groupsIds() ? BY_SUBJECT : IN_CELLS;
    }
  }

  static StoredIds read(ByteReader in) {
    return new StoredIds(
        in.choice(Form.values()), in.count(), in.text(), in.number(), in.number(), in.number());
  }

  void write(ByteWriter out) {
    out.choice(Form.values(), form)
        .number(version)
        .text(build)
        .number(doubtBefore)
        .number(since)
        .number(millis);
  }

  /** This once a build may write. Two that take turns change it only now and then. */
  StoredIds writtenBy(String code, StreamSpec<?> stream, boolean isNew, long now) {
    Form declared = Form.of(stream);
    int highest = Math.max(version, stream.idsVersion());
    boolean anew = isNew || highest > version;
    long from = anew ? now : since;
    long horizon = stream.hasEventIds() ? stream.horizon().toMillis() : Long.MAX_VALUE;
    long shortest = anew ? horizon : Math.min(millis, horizon);
    if (isNew || build.equals(code) || !stream.hasEventIds() || stream.history().isEmpty()) {
      String only = isNew || build.equals(code) ? code : "";
      return new StoredIds(declared, highest, only, doubtBefore, from, shortest);
    }
    return doubtBefore < now + DOUBT_MILLIS / 2
        ? new StoredIds(declared, highest, code, now + DOUBT_MILLIS, from, shortest)
        : new StoredIds(declared, highest, "", doubtBefore, from, shortest);
  }
}
