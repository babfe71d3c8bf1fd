package dev.tine.internal.ledger;

import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Orders;
import dev.tine.internal.store.Receipt.Owner;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The manifest and the head of each lane that it lists, as they were read. */
public record Heads(Manifest manifest, List<Head> all) {
  /** What is known before anything has been read. */
  public static Heads none(Addresses addresses) {
    return new Heads(Manifest.absent(addresses.manifest()), List.of());
  }

  public Orders orders() {
    return manifest.orders();
  }

  /** How many lanes have ever been used. */
  public int count() {
    return all.size();
  }

  public Head get(int lane) {
    return all.get(lane);
  }

  /** The last committed txid of a lane; 0 for one that had not been used. */
  public long committed(int lane) {
    return lane < all.size() ? all.get(lane).committed() : 0;
  }

  /** The intent that is open in a lane, if there is one. */
  public @Nullable OpenIntent open(int lane) {
    return lane < all.size() ? all.get(lane).open() : null;
  }

  /** Whether an attempt's txid has committed. Null stands for one that is known to have. */
  public boolean hasCommitted(@Nullable Owner owner) {
    return owner == null || owner.txid() <= committed(owner.lane());
  }

  /** The value of an opaque cell that was read after these heads, as of a committed txid. */
  public @Nullable Value committedValue(Cell cell) {
    return committedValue(cell, CellAddress.laneOf(cell.key()));
  }

  /** The same for a cell whose key does not end in its lane. */
  public @Nullable Value committedValue(Cell cell, int lane) {
    return cell.txid() > committed(lane) ? cell.prev() : cell.value();
  }

  /** These heads with a newer one for one lane. */
  public Heads with(int lane, Head head) {
    List<Head> next = new ArrayList<>(all);
    next.set(lane, head);
    return new Heads(manifest, next);
  }
}
