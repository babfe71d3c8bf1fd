package dev.tine.internal.sim;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.ingest.Message;
import dev.tine.internal.log.Head;
import dev.tine.internal.log.Manifest;
import dev.tine.internal.records.OutboxEntry;
import dev.tine.internal.records.Position;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The truth about a run: which messages each txid held, in the order in which their commits reached
 * the store. It goes by what lands there, and never by what a process believes.
 */
final class History {
  /**
   * A txid that has committed.
   *
   * @param time the clock of its writer when that published it
   * @param task the name of the task that published it
   * @param orders the version of the orders under which it was computed
   */
  record Commit(
      int lane, List<Message> messages, long time, String task, String build, long orders) {}

  /** The orders of a manifest, which a build wrote after so many commits. */
  record Decree(Orders orders, String build, int commitsBefore) {}

  private record Published(Network.Sender sender, long orders) {}

  private final Addresses addresses;
  private final OrderedStore store;
  private final Trace trace;
  private final List<Commit> commits = new ArrayList<>();
  private final List<Decree> decrees = new ArrayList<>();
  private final List<OutboxEntry> delivered = new ArrayList<>();
  private final Set<Message> held = new HashSet<>();
  private final Map<Message, String> streams = new HashMap<>();
  private final Map<ItemKey, Published> open = new HashMap<>();

  History(Addresses addresses, OrderedStore store, Trace trace) {
    this.addresses = addresses;
    this.store = store;
    this.trace = trace;
  }

  OrderedStore store() {
    return store;
  }

  List<Commit> commits() {
    return commits;
  }

  List<Decree> decrees() {
    return decrees;
  }

  /** What has reached the outbox's queue, with every repeat. */
  List<OutboxEntry> delivered() {
    return delivered;
  }

  void landed(Manifest manifest, Network.Sender sender) {
    decrees.add(new Decree(manifest.orders(), sender.build(), commits.size()));
  }

  void expect(Feed feed) {
    feed.messages().forEach(message -> streams.put(message, feed.stream()));
  }

  /** The stream that a feed's message was sent to. */
  String streamOf(Message message) {
    return requireNonNull(streams.get(message));
  }

  void requireCommitted(List<Message> acknowledged) {
    for (Message message : acknowledged) {
      if (!held.contains(message)) {
        throw new Violation("No commit holds an acknowledged record: " + message.data());
      }
    }
  }

  /** Takes note of a write to a head. */
  void landed(Head old, Head next, Network.Sender sender) {
    Head.OpenIntent intent = old.open();
    if (next.committed() != old.committed()) {
      if (intent == null || next.committed() != old.committed() + 1) {
        throw new Violation("A head went from %s to %s.".formatted(old, next));
      }
      if (!next.attempt().equals(intent.attempt())) {
        trace.note(Event.FINISHED_SEAL);
      }
      commit(next, intent, requireNonNull(open.get(next.key())));
    } else if (intent != null && next.open() == null) {
      trace.note(intent.isReservation() ? Event.WITHDRAWN_RESERVATION : Event.UNDO);
    } else if (next.open() != null && next.open().epoch() == next.epoch()) {
      open.put(next.key(), new Published(sender, next.orders()));
    }
  }

  /** Receipts only name the messages. That they reached the states is for the job to check. */
  private void commit(Head head, Head.OpenIntent intent, Published published) {
    int lane = 0;
    while (!addresses.head(lane).equals(head.key())) {
      lane++;
    }
    Receipt.Owner owner = new Receipt.Owner(lane, head.committed(), intent.epoch());
    Set<Message> messages = new LinkedHashSet<>();
    Network.Sender sender = published.sender();
    for (Message message : sender.task().batch()) {
      ItemKey key = message.identity().receiptKey(addresses);
      if (store.get(List.of(key)).get(key) instanceof Receipt receipt
          && owner.equals(receipt.owner())
          && covers(receipt.position(), message)
          && !covers(receipt.prev(), message)) {
        messages.add(message);
      }
    }
    for (Message message : messages) {
      if (!held.add(message)) {
        throw new Violation("A record was committed twice: " + message.data());
      }
    }
    commits.add(
        new Commit(
            lane,
            List.copyOf(messages),
            sender.time(),
            sender.task().name(),
            sender.build(),
            published.orders()));
    trace.note(Event.COMMIT);
  }

  private static boolean covers(Receipt.@Nullable Position position, Message message) {
    if (position == null) {
      return false;
    }
    Position own = message.identity().position(0);
    return position.mark().equals(own.mark())
        ? position.index() >= own.index()
        : Long.parseLong(position.mark()) > Long.parseLong(own.mark());
  }
}
