package dev.tine.internal.ingest;

import dev.tine.internal.TineException;
import dev.tine.internal.state.Layout;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.IntentPart;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Table;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Stores a lane's intents: a small one in the head itself, a large one in items of its own. */
record Intents(Invocation call, Lane lane) {
  /** Leaves the head under 1 KB, and so at one write unit. */
  private static final int INLINE_BYTES = 640;

  private static final int PART_BYTES = 350 << 10;

  /** Stores an intent that is about to be published, and returns the pointer to publish. */
  OpenIntent store(Bytes intent) {
    if (intent.size() <= INLINE_BYTES) {
      return new OpenIntent(lane.attempt(), lane.nextEpoch(), 0, intent, false);
    }
    int parts = (intent.size() - 1) / PART_BYTES + 1;
    OpenIntent open = new OpenIntent(lane.attempt(), lane.nextEpoch(), parts, Bytes.EMPTY, false);
    List<Put> puts = new ArrayList<>();
    for (ItemKey key : keys(open)) {
      Bytes part = intent.slice(puts.size() * PART_BYTES, PART_BYTES);
      puts.add(new Put(new IntentPart(key, part), Put.ABSENT));
    }
    // The keys hold this attempt's id, so only an earlier copy of the same put can refuse one.
    call.store().put(puts);
    return open;
  }

  /** Reads the intent that the lane's head points to. A missing one is never taken for empty. */
  Intent load(OpenIntent open) {
    List<ItemKey> keys = keys(open);
    Map<ItemKey, Item> found = keys.isEmpty() ? Map.of() : call.store().get(keys);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(open.inline().array());
    for (ItemKey key : keys) {
      if (!(found.get(key) instanceof IntentPart part)) {
        lane.confirm();
        throw new TineException(
            TineException.Kind.CONFLICT,
            ("Lane %s points to intent %s, which is missing from the table, so txid %s cannot be"
                    + " undone. Restore both tables, whole, to one time.")
                .formatted(lane.number(), open.attempt(), lane.txid()));
      }
      bytes.writeBytes(part.bytes().array());
    }
    return Intent.decode(new Bytes(bytes.toByteArray()));
  }

  /** Deletes an intent that the head no longer points to. */
  void delete(OpenIntent cleared) {
    if (cleared.parts() > 0) {
      tidy(() -> call.store().delete(keys(cleared)));
    }
  }

  /**
   * Deletes what failed attempts have left. An intent is published at its epoch or never, so one
   * whose epoch the head has reached, and that the head does not point to, is of no more use.
   */
  void sweep() {
    tidy(
        () -> {
          Head head = call.ledger.head(lane.number());
          Set<ItemKey> needed = Set.copyOf(head.open() == null ? List.of() : keys(head.open()));
          String last = prefix(head.epoch()) + Layout.LAST;
          OrderedStore.Page page =
              call.store().query(Table.STATE, partition(), Layout.FIRST, last, null, 100);
          List<ItemKey> spent =
              page.items().stream().map(Item::key).filter(key -> !needed.contains(key)).toList();
          if (!spent.isEmpty()) {
            call.store().delete(spent);
          }
        });
  }

  private static void tidy(Runnable deletion) {
    try {
      deletion.run();
    } catch (StoreException e) {
      // A spent intent is never read, and the lane's next sweep takes it.
    }
  }

  private List<ItemKey> keys(OpenIntent open) {
    String stem = prefix(open.epoch()) + open.attempt() + "#";
    return IntStream.range(0, open.parts())
        .mapToObj(part -> new ItemKey(Table.STATE, partition(), stem + part))
        .toList();
  }

  private String partition() {
    return call.plan().layout().intents(lane.number());
  }

  private static String prefix(long epoch) {
    return HexFormat.of().toHexDigits(epoch) + "#";
  }
}
