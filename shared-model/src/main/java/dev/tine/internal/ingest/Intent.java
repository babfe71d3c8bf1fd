package dev.tine.internal.ingest;

import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * All that an attempt may write, stored before it writes any of it, so that anyone can end it.
 *
 * @param sealable whether its cells carry their new values, and are written only once it is sealed
 * @param cells each with an absent old cell; only the key has a meaning unless it is sealable
 * @param receipts the key of each receipt, with when it expires
 * @param totals what its commit adds to the head's
 */
record Intent(
    boolean sealable, List<Change> cells, Map<ItemKey, Long> receipts, Head.Totals totals) {

  /** By their stored number. */
  private static final List<Guarantee> KINDS =
      List.of(Guarantee.OPAQUE, Guarantee.TRANSACTIONAL, Guarantee.NON_TRANSACTIONAL);

  static Bytes encode(
      boolean sealable, List<Change> changes, List<Store.Put> receipts, Head.Totals totals) {
    ByteWriter out = new ByteWriter().number(sealable ? 1 : 0);
    out.number(totals.records()).number(totals.deadLetters()).number(totals.resolved());
    Keys keys = new Keys();
    out.number(receipts.size());
    for (Store.Put put : receipts) {
      keys.write(put.item().key(), out);
      out.number(((Receipt) put.item()).expires());
    }
    for (Change change : changes) {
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
    boolean sealable = in.number() != 0;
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
