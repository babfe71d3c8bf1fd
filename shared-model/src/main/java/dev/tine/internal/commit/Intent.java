package dev.tine.internal.commit;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * All that an attempt may write, stored before it writes any of it, so that anyone can end it.
 *
 * @param sealable whether its cells carry their new values, and are written only once it is sealed
 * @param cells the cells to write. Once decoded, each has an absent old cell, and unless the intent
 *     is sealable only its key
 * @param receipts the key of each receipt, with when it expires
 * @param totals what its commit adds to the head's
 */
record Intent(
    boolean sealable, List<Change> cells, Map<ItemKey, Long> receipts, Head.Totals totals) {

  /** By their stored number. */
  private static final List<Guarantee> KINDS =
      List.of(Guarantee.OPAQUE, Guarantee.TRANSACTIONAL, Guarantee.NON_TRANSACTIONAL);

  /** The first number of an intent tells its form. A later release may add forms. */
  private static final int UNDOABLE = 0;

  private static final int SEALABLE = 1;

  static Bytes encode(WriteSet<?> set) {
    Map<ItemKey, Long> receipts = new LinkedHashMap<>();
    set.receipts().forEach(change -> receipts.put(change.old().key(), change.expires()));
    return new Intent(set.sealed(), set.cells(), receipts, set.totals()).encode();
  }

  /**
   * A reservation has the form of an intent with no cells, so a release that knows none can undo
   * it.
   */
  static Bytes encodeReservation(Map<ItemKey, Long> receipts) {
    return new Intent(false, List.of(), receipts, Head.Totals.NONE).encode();
  }

  /** This intent with only some of its cells. */
  Intent with(Predicate<ItemKey> kept) {
    return new Intent(
        sealable,
        cells.stream().filter(change -> kept.test(change.old().key())).toList(),
        receipts,
        totals);
  }

  Bytes encode() {
    ByteWriter out = new ByteWriter().number(sealable ? SEALABLE : UNDOABLE);
    out.number(totals.records()).number(totals.deadLetters()).number(totals.resolved());
    Keys keys = new Keys();
    out.number(receipts.size());
    receipts.forEach(
        (key, expires) -> {
          keys.write(key, out);
          out.number(expires);
        });
    for (Change change : cells) {
      // Undo leaves a non-transactional cell alone, so it need not know of one.
      if (sealable || change.kind() == Guarantee.OPAQUE) {
        keys.write(change.old().key(), out);
      }
      if (sealable) {
        out.number(KINDS.indexOf(change.kind())).value(change.next()).number(change.expires());
      }
    }
    return new Bytes(out.toByteArray());
  }

  static Intent decode(Bytes bytes) {
    ByteReader in = new ByteReader(bytes.array());
    long form = in.number();
    if (form != UNDOABLE && form != SEALABLE) {
      throw new TineException(
          Kind.CONFLICT,
          "An open intent has form " + form + ", which a later release wrote. Upgrade Tine.");
    }
    boolean sealable = form == SEALABLE;
    Head.Totals totals = new Head.Totals(in.number(), in.number(), in.number());
    Keys keys = new Keys();
    Map<ItemKey, Long> receipts = new LinkedHashMap<>();
    for (int left = in.count(); left > 0; left--) {
      receipts.put(keys.read(Table.RECEIPTS, in), in.number());
    }
    List<Change> cells = new ArrayList<>();
    while (in.hasMore()) {
      Cell cell = Cell.absent(keys.read(Table.STATE, in));
      cells.add(
          sealable
              ? new Change(cell, KINDS.get(in.count()), in.value(), in.number())
              : new Change(cell, Guarantee.OPAQUE, null, Item.NEVER));
    }
    return new Intent(sealable, cells, receipts, totals);
  }

  /** Keys, each string as how many chars it shares with the one before, and the rest. */
  private static final class Keys {
    private String partition = "";
    private String sort = "";

    void write(ItemKey key, ByteWriter out) {
      write(partition, key.partition(), out);
      write(sort, key.sort(), out);
      partition = key.partition();
      sort = key.sort();
    }

    ItemKey read(Table table, ByteReader in) {
      partition = partition.substring(0, in.count()) + in.text();
      sort = sort.substring(0, in.count()) + in.text();
      return new ItemKey(table, partition, sort);
    }

    private static void write(String before, String text, ByteWriter out) {
      int most = Math.min(before.length(), text.length());
      int shared = 0;
      // Half of a surrogate pair is not text, so sharing stops before any pair.
      while (shared < most
          && before.charAt(shared) == text.charAt(shared)
          && !Character.isSurrogate(text.charAt(shared))) {
        shared++;
      }
      out.number(shared).text(text, shared);
    }
  }
}
