package dev.tine.internal.sim;

import dev.tine.internal.log.Cell;
import dev.tine.internal.log.Head;
import dev.tine.internal.log.Manifest;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The store that all processes share, and the writes that are still on their way to it. */
final class Network {
  /** Who sent a write, with the task in hand and the time by the sender's clock. */
  record Sender(Instance instance, String build, Task task, long time) {}

  final MemoryStore store = new MemoryStore();

  /** The store of the states that the job keeps apart. */
  final MemoryStore other = new MemoryStore();

  final Disk disk = new Disk();
  final History history;
  private final Set<String> inFiles;
  private final Addresses addresses;

  private final Dice dice;
  private final Trace trace;
  private final boolean encodes;
  private final List<Runnable> late = new ArrayList<>();
  private final Map<ItemKey, Instance> holders = new HashMap<>();

  Network(Plan plan, Dice dice, Trace trace) {
    this.addresses = plan.addresses();
    this.inFiles = plan.testedInFiles();
    this.dice = dice;
    this.trace = trace;
    this.history = new History(addresses, store, trace);
    // Going through the stored format is slow, and needs few schedules to show a fault.
    this.encodes = dice.percent(2);
  }

  private @Nullable Item read(ItemKey key) {
    return store.get(List.of(key)).get(key);
  }

  /** Applies a put now, and returns whether its condition held. */
  boolean write(MemoryStore target, Store.Put put, Sender sender) {
    ItemKey key = put.item().key();
    Item item =
        encodes ? ItemFormat.decode(key.table(), ItemFormat.encode(put.item())) : put.item();
    Item old = item instanceof Head ? read(key) : null;
    boolean landed = target.put(List.of(new Store.Put(item, put.expected()))).isEmpty();
    trace.say(() -> sender.instance() + (landed ? " puts " : " is refused ") + item);
    if (landed && item instanceof LaneQueue) {
      trace.note(Event.WAIT_IN_LINE);
    }
    if (landed && item instanceof Manifest manifest) {
      history.landed(manifest, sender);
    }
    if (landed && item instanceof Head head) {
      Head before = old instanceof Head stored ? stored : Head.absent(key);
      Instance holder = holders.put(key, sender.instance());
      if (before.leaseUntil() > 0
          && holder != null
          && !holder.equals(sender.instance())
          && holder.isBusy()) {
        trace.note(Event.STOLEN_LANE);
      }
      Head.OpenIntent open = head.open();
      sender.instance().recovering = open != null && !open.attempt().equals(head.attempt());
      history.landed(before, head, sender);
      requireCommittedFiles();
    }
    return landed;
  }

  void changeFiles(Runnable change) {
    change.run();
    requireCommittedFiles();
  }

  /** At every moment, the files of each lane's last committed txid are all there. */
  private void requireCommittedFiles() {
    if (inFiles.isEmpty() || !(read(addresses.manifest()) instanceof Manifest manifest)) {
      return;
    }
    for (String state : inFiles) {
      CellAddress list = addresses.fileList(manifest.orders().liveName(state));
      for (int lane = 0; lane < manifest.lanes(); lane++) {
        if (read(list.in(lane)) instanceof Cell cell
            && read(addresses.head(lane)) instanceof Head head) {
          disk.requireWhole(
              FileList.decode(cell.txid() > head.committed() ? cell.prev() : cell.value()));
        }
      }
    }
  }

  /** Keeps a write for any later moment. */
  void delay(Runnable write) {
    late.add(write);
  }

  /** Delivers one late write, and returns whether there was one. */
  boolean deliverLate() {
    if (late.isEmpty()) {
      return false;
    }
    trace.note(Event.LATE_REQUEST);
    dice.take(late).run();
    return true;
  }
}
