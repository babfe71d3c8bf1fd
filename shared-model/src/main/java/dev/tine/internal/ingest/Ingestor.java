package dev.tine.internal.ingest;

import dev.tine.internal.Host;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.commit.Committer;
import dev.tine.internal.commit.Session;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.layout.Layouts;
import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.outbox.OutboxQueue;
import dev.tine.internal.plan.FailureLimit;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Stores;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Applies batches, each as one txid or as several in order. A process keeps one, for what it
 * remembers between invocations, and it takes one batch at a time.
 */
public final class Ingestor {
  private final Plan plan;
  private final Layouts layouts;
  private final Committer committer;
  private final Deploy deploy;
  private final Queries queries;
  private final Optional<OutboxQueue> queue;

  /**
   * The rest of a file that is sent in several requests, so that the failure limit can be judged
   * over the whole file.
   *
   * @param records the records in the other requests, sent already or still to come
   * @param failures how many of those are known to have failed
   */
  public record Elsewhere(long records, long failures) {
    public static final Elsewhere NOTHING = new Elsewhere(0, 0);
  }

  public Ingestor(Plan plan, Stores stores, Host host, Deploy deploy) {
    this(plan, stores, host, deploy, Optional.empty());
  }

  /** Takes the queue to which the entries of the outbox go, if there is one. */
  public Ingestor(Plan plan, Stores stores, Host host, Deploy deploy, Optional<OutboxQueue> queue) {
    this.queue = queue;
    this.plan = plan;
    this.layouts = new Layouts(plan.addresses(), stores);
    Ledger ledger = new Ledger(plan, stores);
    // Only a history needs to tell builds apart, and a digest costs time on a cold start.
    this.committer =
        new Committer(
            ledger,
            host,
            plan.keepsHistory()
                ? Bytes.of(deploy.build()).digest().substring(0, 10)
                : deploy.build());
    this.queries = new Queries(ledger, layouts, host);
    this.deploy = deploy;
  }

  /**
   * Applies the messages that have not been applied before. All come from one source. Temporary
   * trouble, and the approach of the deadline, end it with {@link Outcome#stopped}.
   *
   * @param deadline epoch milliseconds by which it must have returned
   * @throws TineException if delivering the batch again cannot help until someone acts. Messages
   *     before the cause may have been committed, and are then duplicates next time.
   */
  public Outcome ingest(String stream, List<Message> messages, long deadline) {
    return ingest(stream, messages, Elsewhere.NOTHING, deadline);
  }

  /** Like {@link #ingest(String, List, long)}, for a request that is part of a file. */
  public synchronized Outcome ingest(
      String stream, List<Message> messages, Elsewhere elsewhere, long deadline) {
    requireOrder(messages);
    StreamSpec<?> spec = plan.stream(stream);
    Session session = committer.start(deadline);
    Optional<Identity.Feed> feed =
        messages.stream().findFirst().flatMap(first -> first.identity().feed());
    Health health = new Health(deploy.build(), stream, plan.streamNames().size());
    Optional<FailureLimit> limit = deploy.explicitLimit(plan, spec);
    Gate gate =
        feed.isPresent()
            ? new SourceGate(session, feed.get(), health, limit)
            : new RequestGate(health, limit.orElse(FailureLimit.DEFAULT), elsewhere);
    return followUp(
        session, gate.guard(() -> new Batch(session, layouts, spec, messages, gate).commit()));
  }

  /** Runs other work that writes, while no batch does. */
  public synchronized <T> T operate(long deadline, BiFunction<Desk, Outbox, T> work) {
    Desk desk = new Desk(committer.start(deadline), layouts, queries);
    return work.apply(desk, new Outbox(desk, queue));
  }

  /** Does what the txids of a batch have left for the outbox, as far as the time allows. */
  Outcome followUp(Session session, Outcome outcome) {
    if (!plan.triggers().isEmpty()) {
      Outbox outbox = new Outbox(new Desk(session, layouts, queries), queue);
      outcome.commits().forEach(commit -> outbox.followUp(commit.lane(), commit.txid()));
    }
    return outcome;
  }

  /** Like {@link #operate}, for work on dead letters. */
  synchronized <T> T inSession(long deadline, BiFunction<Session, Layouts, T> work) {
    return work.apply(committer.start(deadline), layouts);
  }

  /**
   * A shard's receipt holds only the last place applied, so it would drop a message that came out
   * of order.
   */
  private static void requireOrder(List<Message> messages) {
    Map<String, Identity.InLog> latest = new HashMap<>();
    for (Message message : messages) {
      if (message.identity() instanceof Identity.InLog place) {
        Identity.InLog before = latest.put(place.shard(), place);
        if (before != null
            && place.sharesReceiptWith(before)
            && place.compareTo(before.sequence(), before.index()) < 0) {
          throw new TineException(
              Kind.BAD_REQUEST,
              "In %s, record %s comes after %s. A shard's records must be in order; none was applied."
                  .formatted(place.shard(), place.sequence(), before.sequence()));
        }
      }
    }
  }
}
