package dev.tine.internal.read;

import dev.tine.internal.state.Layout;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Receipt.Owner;
import dev.tine.internal.store.Receipt.Position;
import dev.tine.internal.store.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The lanes of a topology, how far each shard has got, and how many dead letters are pending. */
record Status(Ledger ledger, Lanes lanes, long now) {
  /**
   * Closed shards keep their receipts for good, so only those with the newest records are shown.
   */
  private static final int SHARDS = 1_000;

  private record Shard(List<String> name, Position position) {}

  String toJson() {
    Head.Totals totals = Head.Totals.NONE;
    List<Object> shown = new ArrayList<>();
    for (int lane = 0; lane < lanes.count(); lane++) {
      Head head = lanes.heads().get(lane);
      totals = totals.plus(head.totals());
      shown.add(
          Replies.fields(
              "lane", lane,
              "txid", head.committed(),
              "epoch", head.epoch(),
              "state", state(head),
              "records", head.totals().records()));
    }
    return Replies.object(
        "topology", ledger.plan().name(),
        "records", totals.records(),
        // Heads are not read at one instant, so a replay can be seen before its dead letter.
        "deadLetters", Math.max(0, totals.deadLetters() - totals.resolved()),
        "lanes", shown,
        "sources", shards().stream().map(this::show).toList());
  }

  private String state(Head head) {
    Head.OpenIntent open = head.open();
    if (open != null) {
      return open.sealed() ? "sealed" : "open";
    }
    return head.leaseUntil() > now ? "held" : "free";
  }

  private List<Shard> shards() {
    String partition = ledger.plan().layout().shards();
    List<Shard> shards = new ArrayList<>();
    ItemKey after = null;
    do {
      OrderedStore.Page page =
          ledger.store().query(Table.RECEIPTS, partition, Layout.FIRST, Layout.LAST, after, SHARDS);
      for (Item item : page.items()) {
        Receipt receipt = (Receipt) item;
        Owner owner = receipt.owner();
        boolean pending = owner != null && owner.txid() > lanes.committed(owner.lane());
        Position position = pending ? receipt.prev() : receipt.position();
        if (position != null) {
          shards.add(new Shard(Layout.shardOf(item.key()), position));
        }
      }
      after = page.next();
    } while (after != null);
    shards.sort(Comparator.comparingLong(shard -> -shard.position().arrived()));
    return shards.subList(0, Math.min(SHARDS, shards.size()));
  }

  private Object show(Shard shard) {
    Position position = shard.position();
    return Replies.fields(
        "source", shard.name().get(0),
        "shard", shard.name().get(1),
        "sequence", position.mark(),
        "index", position.index(),
        "arrived", Instant.ofEpochMilli(position.arrived()).toString(),
        "ageSeconds", Math.max(0, (now - position.arrived()) / 1000));
  }
}
