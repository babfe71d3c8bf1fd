package dev.tine.internal.runs;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a txid does to a key.
 *
 * @param txid 0 in a segment, whose txid is not known until it commits
 * @param value null exactly if the key is deleted
 * @param expires the epoch second from which compaction may drop it, or {@link Item#NEVER}. A key's
 *     later change must not expire before an earlier one.
 */
public record Change(long txid, Kind kind, @Nullable Value value, long expires) {
  /** Their order is stored. */
  public enum Kind {
    /** The value replaces all before it. */
    PUT,
    /** The value is a partial aggregate, to be combined with those before it. */
    MERGE,
    /** A tombstone. */
    DELETE
  }

  private static final List<Kind> KINDS = List.of(Kind.values());

  @SuppressWarnings("EnumOrdinal") // Their order is stored.
  void write(ByteWriter out) {
    out.number(txid << 3 | (expires == Item.NEVER ? 0 : 4) | kind.ordinal());
    if (expires != Item.NEVER) {
      out.number(expires);
    }
    out.value(value);
  }

  /** Passes over a change whose first number has been read. */
  static void skipRest(long tag, ByteReader in) {
    if ((tag & 4) != 0) {
      var unused = in.number();
    }
    if (in.number() != 0) {
      in.skip(in.count());
    }
  }

  /** The first number of a segment's change, as a run has it. */
  static long stamped(long tag, long committed) {
    return committed << 3 | (tag & 7);
  }

  /** Reads a row's changes, which end at an offset. */
  static List<Change> readAll(ByteReader in, int end, long committed) {
    Change first = read(in, committed);
    if (in.position() == end) {
      return List.of(first);
    }
    List<Change> changes = new ArrayList<>();
    changes.add(first);
    while (in.position() < end) {
      changes.add(read(in, committed));
    }
    return changes;
  }

  /** Takes the txid of its segment, or 0 if it lies in a run and has its own. */
  static Change read(ByteReader in, long committed) {
    long tag = in.number();
    long expires = (tag & 4) == 0 ? Item.NEVER : in.number();
    return new Change(
        committed == 0 ? tag >>> 3 : committed, KINDS.get((int) (tag & 3)), in.value(), expires);
  }
}
