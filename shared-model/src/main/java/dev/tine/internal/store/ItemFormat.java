package dev.tine.internal.store;

import dev.tine.internal.TineException;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.Head.Totals;
import dev.tine.internal.store.Manifest.StateEntry;
import dev.tine.internal.store.Receipt.Owner;
import dev.tine.internal.store.Receipt.Position;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of stored items, as docs/format.md describes them. An attribute's value is a
 * String, a BigDecimal or {@link Bytes}, for DynamoDB's S, N and B.
 */
public final class ItemFormat {
  private static final String TYPE = "t";

  private ItemFormat() {}

  /** All attributes of an item, with its keys and its version. */
  public static Map<String, Object> encode(Item item) {
    Attributes out =
        new Attributes()
            .with(Table.PARTITION_KEY, item.key().partition())
            .with(Table.SORT_KEY, item.key().sort())
            .with(Table.VERSION, item.version());
    if (item instanceof Cell cell) {
      CellFormat.write(cell, out.with(TYPE, "cell"));
    } else if (item instanceof Receipt receipt) {
      writeReceipt(receipt, out.with(TYPE, "receipt"));
    } else if (item instanceof Head head) {
      writeHead(head, out.with(TYPE, "head"));
    } else if (item instanceof IntentPart part) {
      out.with(TYPE, "intent").with("bytes", part.bytes());
    } else if (item instanceof LaneQueue) {
      out.with(TYPE, "queue");
    } else if (item instanceof Hold hold) {
      writeHold(hold, out.with(TYPE, "hold"));
    } else {
      writeManifest((Manifest) item, out.with(TYPE, "manifest"));
    }
    return out.map();
  }

  /** The item that has these attributes. One that Tine did not write is a conflict. */
  public static Item decode(Table table, Map<String, Object> attributes) {
    Attributes in = new Attributes(attributes);
    ItemKey key = new ItemKey(table, in.text(Table.PARTITION_KEY), in.text(Table.SORT_KEY));
    try {
      long version = in.number(Table.VERSION);
      if (version <= 0) {
        throw new IllegalArgumentException("it has no version");
      }
      return switch (in.text(TYPE)) {
        case "cell" -> CellFormat.read(key, version, in);
        case "receipt" -> readReceipt(key, version, in);
        case "head" -> readHead(key, version, in);
        case "intent" -> new IntentPart(key, in.bytes("bytes"));
        case "queue" -> new LaneQueue(key, version);
        case "hold" -> readHold(key, version, in);
        case "manifest" -> readManifest(key, version, in);
        default -> throw new IllegalArgumentException("its type is unknown");
      };
    } catch (RuntimeException e) {
      throw new TineException(
          TineException.Kind.CONFLICT,
          "The item at '%s' / '%s' cannot be read: %s. Only Tine may write to its tables."
              .formatted(key.partition(), key.sort(), e.getMessage()),
          e);
    }
  }

  private static void writeReceipt(Receipt receipt, Attributes out) {
    writePosition("pos", receipt.position(), out);
    Position position = receipt.position();
    Position prev = receipt.prev();
    if (position != null
        && prev != null
        && prev.isList()
        && position.mark().startsWith(prev.mark())) {
      // A list of ids only grows, so its length is enough to undo it.
      out.with("prevLength", prev.mark().length()).with("prevIndex", prev.index());
    } else {
      writePosition("prev", prev, out);
    }
    Owner owner = receipt.owner();
    if (owner != null) {
      out.with("lane", owner.lane()).with("tx", owner.txid()).with("epoch", owner.epoch());
    }
    out.with(Table.EXPIRES, receipt.expires());
  }

  private static Receipt readReceipt(ItemKey key, long version, Attributes in) {
    return new Receipt(
        key,
        version,
        readPosition("pos", in),
        in.has("prevLength")
            ? new Position(
                in.text("pos").substring(0, in.count("prevLength")), in.count("prevIndex"), 0)
            : readPosition("prev", in),
        in.has("tx") ? new Owner(in.count("lane"), in.number("tx"), in.number("epoch")) : null,
        in.number(Table.EXPIRES));
  }

  private static void writePosition(String name, @Nullable Position position, Attributes out) {
    if (position != null) {
      out.map().put(name, position.mark());
      out.with(name + "Index", position.index()).with(name + "Arrived", position.arrived());
    }
  }

  private static @Nullable Position readPosition(String name, Attributes in) {
    return in.has(name)
        ? new Position(in.text(name), in.count(name + "Index"), in.number(name + "Arrived"))
        : null;
  }

  private static void writeHead(Head head, Attributes out) {
    out.with("tx", head.committed())
        .with("attempt", head.attempt())
        .with("lease", head.leaseUntil())
        .with("holder", head.holder())
        .with("records", head.totals().records())
        .with("dead", head.totals().deadLetters())
        .with("resolved", head.totals().resolved())
        .with("ticket", head.notes().ticket())
        .with("orders", head.orders());
    ByteBuffer healthy = ByteBuffer.allocate(Integer.BYTES * head.notes().healthy().size());
    head.notes().healthy().forEach(healthy::putInt);
    out.with("healthy", new Bytes(healthy.array()));
    OpenIntent open = head.open();
    if (open != null) {
      out.with("intent", open.attempt())
          .with("intentEpoch", open.epoch())
          .with("parts", open.parts())
          .with("inline", open.inline())
          .with("sealed", open.sealed() ? 1 : 0)
          .with("reserved", open.reservedSince());
    }
  }

  private static Head readHead(ItemKey key, long epoch, Attributes in) {
    OpenIntent open =
        in.has("intent")
            ? new OpenIntent(
                in.text("intent"),
                in.number("intentEpoch"),
                in.count("parts"),
                in.bytes("inline"),
                in.has("sealed"),
                in.number("reserved"))
            : null;
    List<Integer> healthy = new ArrayList<>();
    for (ByteBuffer bytes = ByteBuffer.wrap(in.bytes("healthy").array()); bytes.hasRemaining(); ) {
      healthy.add(bytes.getInt());
    }
    return new Head(
        key,
        epoch,
        in.number("tx"),
        in.text("attempt"),
        in.number("lease"),
        in.text("holder"),
        open,
        new Totals(in.number("records"), in.number("dead"), in.number("resolved")),
        new Head.Notes(in.number("ticket"), healthy),
        in.number("orders"));
  }

  private static void writeHold(Hold hold, Attributes out) {
    out.with("stream", hold.stream())
        .with("cause", hold.cause())
        .with("since", hold.since())
        .with("timed", hold.timed() ? 1 : 0)
        .with("release", hold.releaseAt())
        .with("build", hold.build())
        .with(Table.EXPIRES, hold.expires());
  }

  private static Hold readHold(ItemKey key, long version, Attributes in) {
    return new Hold(
        key,
        version,
        in.text("stream"),
        in.text("cause"),
        in.number("since"),
        in.number("timed") != 0,
        in.number("release"),
        in.text("build"),
        in.number(Table.EXPIRES));
  }

  /** A state's entries are attributes named {@code state:NAME:TRAIT} and {@code codec:NAME:N}. */
  private static void writeManifest(Manifest manifest, Attributes out) {
    out.with("format", manifest.format()).with("lanes", manifest.lanes());
    out.with("orders", OrdersFormat.encode(manifest.orders()));
    manifest
        .states()
        .forEach(
            (name, state) -> {
              state.traits().forEach((k, v) -> out.map().put("state:" + name + ":" + k, v));
              state.codecs().forEach((k, v) -> out.map().put("codec:" + name + ":" + k, v));
            });
  }

  private static Manifest readManifest(ItemKey key, long version, Attributes in) {
    Map<String, StateEntry> states = new TreeMap<>();
    for (String attribute : in.map().keySet()) {
      String[] words = attribute.split(":", -1);
      if (words.length == 3) {
        StateEntry state =
            states.computeIfAbsent(
                words[1], name -> new StateEntry(new TreeMap<>(), new TreeMap<>()));
        if (words[0].equals("codec")) {
          state.codecs().put(Integer.valueOf(words[2]), in.text(attribute));
        } else {
          state.traits().put(words[2], in.text(attribute));
        }
      }
    }
    return new Manifest(
        key,
        version,
        in.count("format"),
        in.count("lanes"),
        states,
        OrdersFormat.decode(in.bytes("orders")));
  }
}
