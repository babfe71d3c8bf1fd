package dev.tine.internal.http;

import dev.tine.internal.read.Status;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.Hold;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.Receipt.Position;
import java.util.stream.IntStream;

/** The reply of {@code GET /status}. */
final class StatusReply {
  private StatusReply() {}

  static String of(String topology, Status status) {
    return ReplyText.object(
        "topology",
        topology,
        "records",
        status.records(),
        "deadLetters",
        status.pendingDeadLetters(),
        "lanes",
        IntStream.range(0, status.lanes().size()).mapToObj(lane -> lane(lane, status)).toList(),
        "sources",
        status.shards().stream().map(shard -> shard(shard, status.now())).toList(),
        "held",
        status.held().stream().map(StatusReply::held).toList(),
        "closedBefore",
        ReplyText.closeTime(status.orders().finalBefore()),
        "operation",
        status.orders().running().map(StatusReply::operation).orElse(null));
  }

  /** An erase's subject is left out, since any reader may see the status. */
  private static Object operation(Operation operation) {
    return ReplyText.fields(
        "operation",
        operation.id(),
        "kind",
        ReplyText.word(operation.kind()),
        "target",
        operation.kind() == Operation.Kind.ERASE ? null : operation.target(),
        "phase",
        ReplyText.word(operation.phase()),
        "started",
        ReplyText.time(operation.started()),
        "handled",
        operation.counts().handled());
  }

  private static Object lane(int lane, Status status) {
    Head head = status.lanes().get(lane);
    return ReplyText.fields(
        "lane",
        lane,
        "txid",
        head.committed(),
        "epoch",
        head.epoch(),
        "state",
        state(head, status.now()),
        "records",
        head.totals().records());
  }

  private static String state(Head head, long now) {
    OpenIntent open = head.open();
    if (open != null && !open.isReservation()) {
      return open.sealed() ? "sealed" : "open";
    }
    return head.leaseUntil() > now ? "held" : "free";
  }

  private static Object shard(Status.Shard shard, long now) {
    Position position = shard.position();
    return ReplyText.fields(
        "source",
        shard.source(),
        "shard",
        shard.shard(),
        "sequence",
        position.mark(),
        "index",
        position.index(),
        "arrived",
        ReplyText.time(position.arrived()),
        "ageSeconds",
        Math.max(0, (now - position.arrived()) / 1000));
  }

  private static Object held(Status.Held held) {
    Hold hold = held.hold();
    return ReplyText.fields(
        "source",
        held.source(),
        "shard",
        held.shard().isEmpty() ? null : held.shard(),
        "stream",
        hold.stream(),
        "since",
        ReplyText.time(hold.since()),
        "until",
        hold.timed() ? ReplyText.time(hold.releaseAt()) : null,
        "cause",
        hold.cause());
  }
}
