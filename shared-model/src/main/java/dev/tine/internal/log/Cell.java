package dev.tine.internal.log;

import dev.tine.internal.Host;
import dev.tine.internal.Rule;
import dev.tine.internal.runs.Change;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A key's own item, as in Trident.
 *
 * @param txid that of the last change in it, or 0 if there is no cell
 * @param value null in a tombstone
 * @param prevTxid that of the last change in {@code prev}. It is {@code txid} itself if the value
 *     before has not been kept.
 */
public record Cell(long txid, @Nullable Value value, long prevTxid, @Nullable Value prev) {
  static final Cell ABSENT = new Cell(Store.Put.ABSENT, null, 0, null);

  /** A tombstone refuses the late write of a checkpoint that has stalled. None stalls this long. */
  static final long TOMBSTONE_SECONDS = Duration.ofDays(1).toSeconds();

  static Cell of(Item item, CellStore.Kind kind) {
    return ItemFormat.parse(
        item,
        in ->
            new Cell(
                item.version(),
                readValue("val", in),
                kind == CellStore.Kind.OPAQUE ? in.number("ptx") : item.version(),
                readValue("prev", in)));
  }

  Item item(ItemKey key, CellStore.Kind kind, long expires) {
    Attributes out = new Attributes().with(Table.EXPIRES, expires);
    writeValue("val", value, out);
    if (kind != CellStore.Kind.NON_TRANSACTIONAL) {
      out.with("tx", txid);
    }
    if (kind == CellStore.Kind.OPAQUE) {
      writeValue("prev", prev, out.with("ptx", prevTxid));
    }
    return new Item(key, txid, out);
  }

  /** This cell after a later txid. */
  Cell after(long later, @Nullable Value next, Host host) {
    return next == null && host.keeps(Rule.TOMBSTONE_KEEPS_NOTHING)
        ? new Cell(later, null, later, null)
        : new Cell(later, next, txid, value);
  }

  /** What it held as of a txid, if it still tells. */
  Optional<Cell> asOf(long earlier, Host host) {
    if (txid <= earlier) {
      return Optional.of(this);
    }
    return prevTxid <= earlier || !host.keeps(Rule.PREVIOUS_VALUE)
        ? Optional.of(new Cell(prevTxid, prev, prevTxid, null))
        : Optional.empty();
  }

  /** Its value, followed by those of a row's changes that it lacks. */
  Row plus(Row row, Host host) {
    List<Change> changes = new ArrayList<>();
    if (value != null) {
      changes.add(new Change(txid, Change.Kind.PUT, value, Item.NEVER));
    }
    changes.addAll(
        row.keeping(change -> change.txid() > txid || !host.keeps(Rule.ONLY_LATER_CHANGES))
            .changes());
    return new Row(row.key(), changes);
  }

  private static void writeValue(String name, @Nullable Value value, Attributes out) {
    if (value != null) {
      Bytes bytes = value.bytes();
      out.map().put(name, value.number() ? new BigDecimal(bytes.toString()) : bytes);
      out.with(name + "Up", value.codecVersion() - 1);
    }
  }

  private static @Nullable Value readValue(String name, Attributes in) {
    if (!in.has(name)) {
      return null;
    }
    int codecVersion = in.count(name + "Up") + 1;
    return in.map().get(name) instanceof BigDecimal number
        ? new Value(Bytes.of(number.toPlainString()), codecVersion, true)
        : new Value(in.bytes(name), codecVersion, false);
  }
}
