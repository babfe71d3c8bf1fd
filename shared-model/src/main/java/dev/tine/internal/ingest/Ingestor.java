package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.RetryableException;
import dev.tine.internal.Host;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.read.Ledger;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Applies batches, each as one txid or as several in order. A process keeps one, for what it
 * remembers between invocations, and it takes one batch at a time.
 */
public final class Ingestor {
  /** The store has retried each request already, so few failures are worth another attempt. */
  private static final int STORE_FAILURES = 3;

  private static final int SEQUENCE_DIGITS = 129;

  final Ledger ledger;
  private final Host host;
  private final FailureLimit failureLimit;
  private final Warm warm;

  public Ingestor(Plan plan, OrderedStore store, Host host, FailureLimit failureLimit) {
    this.ledger = new Ledger(plan, store);
    this.host = host;
    this.failureLimit = failureLimit;
    this.warm = new Warm(plan.layout());
  }

  /**
   * Applies the messages that have not been applied before. Trouble that may pass, and the approach
   * of the deadline, end it with {@link Outcome#stopped}.
   *
   * @param deadline epoch milliseconds by which it must have returned
   * @throws TineException if delivering the batch again cannot help until someone acts. Messages
   *     before the cause may have been committed, and are then duplicates next time.
   */
  public Outcome ingest(String stream, List<Message> messages, long deadline) {
    requireOrder(messages);
    return apply(ledger.plan().stream(stream), messages, failureLimit, false, deadline);
  }

  synchronized Outcome apply(
      StreamSpec<?> stream,
      List<Message> messages,
      FailureLimit limit,
      boolean rehearsal,
      long deadline) {
    Invocation call = new Invocation(ledger, host, warm, limit, deadline);
    int most = messages.size();
    int storeFailures = 0;
    Chunk chunk = null;
    while (call.done() < messages.size()) {
      try {
        call.requireTime("between two txids");
        if (chunk == null) {
          int end = (int) Math.min(messages.size(), (long) call.done() + most);
          chunk = Chunk.open(stream, ledger.plan().layout(), messages.subList(call.done(), end));
        }
        new Attempt(call, chunk).run(rehearsal);
        chunk = null;
      } catch (Interruption e) {
        switch (e.reason()) {
          case STALE -> {}
          case CONTENDED -> {
            call.contended = true;
            call.backOff();
          }
          case TOO_MUCH, TOO_SLOW -> {
            // Finding a chunk too slow costs a third of the time left, which halving would use up.
            int parts = e.reason() == Interruption.Reason.TOO_SLOW ? 8 : 2;
            most = (requireNonNull(chunk).messages().size() - 1) / parts + 1;
            chunk = null;
          }
          case OUT_OF_TIME -> {
            return call.outcome(e.getMessage());
          }
        }
      } catch (StoreException e) {
        if (++storeFailures == STORE_FAILURES) {
          return call.outcome("The store failed: " + e.getMessage());
        }
        call.backOff();
      } catch (RetryableException e) {
        return call.outcome("A step asked for a retry: " + Faults.describe(e));
      }
    }
    return call.outcome(null);
  }

  private static boolean isSequenceNumber(String mark) {
    for (int i = 0; i < mark.length(); i++) {
      if (mark.charAt(i) < '0' || mark.charAt(i) > '9') {
        return false;
      }
    }
    return mark.startsWith("0")
        ? mark.length() == 1
        : !mark.isEmpty() && mark.length() <= SEQUENCE_DIGITS;
  }

  /** A shard's receipt is a high-water mark, which would drop a record that came out of order. */
  private static void requireOrder(List<Message> messages) {
    Map<Origin, Message> latest = new HashMap<>();
    for (Message message : messages) {
      if (message.origin().kind() != Origin.Kind.SHARD) {
        continue;
      }
      if (!isSequenceNumber(message.mark())) {
        throw new TineException(
            Kind.BAD_REQUEST, "A sequence number is 1 to 129 digits with no leading zero.");
      }
      Message before = latest.put(message.origin(), message);
      if (before != null
          && Receipts.compare(message.mark(), message.index(), before.mark(), before.index()) < 0) {
        throw new TineException(
            Kind.BAD_REQUEST,
            "In %s, record %s comes after %s. A shard's records must be in order; none was applied."
                .formatted(message.origin().id(), message.mark(), before.mark()));
      }
    }
  }
}
