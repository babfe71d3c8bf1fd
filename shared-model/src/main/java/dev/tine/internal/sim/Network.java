package dev.tine.internal.sim;

import dev.tine.internal.log.Entry;
import dev.tine.internal.runs.FileRef;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The stores that all processes share, and the writes that are still on their way to them. */
final class Network {
  /** Who sent a write, with the task in hand and the time by the sender's clock. */
  record Sender(Instance instance, String build, Task task, long time) {}

  /** What an item is, by its key. */
  enum Kind {
    ENTRY,
    POST,
    MANIFEST,
    FILE,
    CELL,
    OTHER;

    static Kind of(ItemKey key) {
      String name = key.partition().substring(key.partition().indexOf('#') + 1);
      if (name.startsWith("files#")) {
        return FILE;
      }
      if (name.startsWith("cells#")) {
        return key.sort().equals("mark") ? OTHER : CELL;
      }
      if (name.startsWith("posts#")) {
        return POST;
      }
      return switch (name) {
        case "log" -> ENTRY;

        default -> key.sort().equals("log") ? MANIFEST : OTHER;
      };
    }
  }

  final MemoryStore store = new MemoryStore();

  /** The store of the states that the job keeps apart. */
  final MemoryStore other = new MemoryStore();

  final Inventory inventory;
  final History history;
  final Disk bucket;

  /** The store of the states that the job keeps in files of their own. */
  final Disk files;

  private final Job job;
  private final Dice dice;
  private final Trace trace;
  private final List<Runnable> late = new ArrayList<>();

  /** For each post that is stored, the log's last txid when it arrived. */
  private final Map<ItemKey, Long> posts = new HashMap<>();

  Network(Job job, Dice dice, Trace trace) {
    this.job = job;
    this.dice = dice;
    this.trace = trace;
    this.inventory = new Inventory(trace);
    this.history = new History(inventory, trace);
    this.bucket = new Disk(FileRef.Place.BUCKET, inventory);
    this.files = new Disk(FileRef.Place.BOUND, inventory);
  }

  /** The entry in an item, unless that is something else or has been emptied. */
  static Optional<Entry> entryIn(Item item) {
    return Kind.of(item.key()) == Kind.ENTRY && item.attributes().has("entry")
        ? Optional.of(
            Entry.read(item.version(), new ByteReader(item.attributes().bytes("entry").array())))
        : Optional.empty();
  }

  /** Applies a put now, and returns whether its condition held. */
  boolean write(MemoryStore target, Store.Put put, Sender sender) {
    Item item = put.item();
    Kind kind = Kind.of(item.key());
    Optional<Entry> entry = entryIn(item);
    boolean landed = target.put(List.of(put)).isEmpty();
    trace.say(
        () ->
            "%s %s %s"
                .formatted(sender.instance(), landed ? "puts" : "is refused", describe(item)));
    if (!landed) {
      entry.ifPresent(lost -> trace.note(Event.LOST_RACE));
      return false;
    }
    switch (kind) {
      case ENTRY -> entry.ifPresent(one -> commit(one, put, sender));
      case POST -> {
        trace.note(Event.POST);
        posts.put(item.key(), history.txid());
        history.sent(HexFormat.fromHexDigitsToLong(item.key().sort()), sender);
      }
      case MANIFEST -> inventory.landed(item);
      case FILE -> inventory.arrived(fileAt(item.key()), item.attributes().bytes("bytes"));
      case CELL -> trace.note(Event.CELL_WRITE);
      case OTHER -> {}
    }
    return true;
  }

  void delete(MemoryStore target, ItemKey key) {
    target.delete(List.of(key));
    posts.remove(key);
    if (Kind.of(key) == Kind.FILE) {
      inventory.deleted(fileAt(key));
    }
  }

  /** Whether a post is stored that arrived before a txid had committed. */
  boolean hasPostBefore(long txid) {
    return posts.values().stream().anyMatch(arrived -> arrived < txid);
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

  static String describe(Item item) {
    return "%s %s at %s".formatted(item.key().partition(), item.key().sort(), item.version())
        + (Kind.of(item.key()) == Kind.CELL ? " " + item.attributes().map() : "");
  }

  private void commit(Entry entry, Store.Put put, Sender sender) {
    if (put.expected() != Store.Put.ABSENT) {
      trace.note(Event.LAP);
    }
    history.sent(entry.segments().get(0).id(), sender);
    inventory.landed(entry);
    history.landed(entry);
    job.committed(this);
  }

  private static Inventory.Name fileAt(ItemKey key) {
    return Inventory.Name.of(FileRef.Place.TABLE, key.sort());
  }
}
