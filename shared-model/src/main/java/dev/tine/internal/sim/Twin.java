package dev.tine.internal.sim;

import dev.tine.internal.Host;
import dev.tine.internal.ingest.Deploy;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.plan.FailureLimit;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Stores;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A topology in one process that nothing disturbs, for a run under faults to be compared with. */
final class Twin {
  private static final long TIMEOUT_MILLIS = Long.MAX_VALUE / 4;

  private final Ingestor ingestor;
  private final Queries queries;
  private long now;
  private long sequence;

  Twin(Plan plan) {
    Stores store = Stores.of(new MemoryStore());
    Host host = new SoleHost(() -> Instant.ofEpochMilli(now));

    this.ingestor = new Ingestor(plan, store, host, Deploy.of("twin").with(FailureLimit.NONE));
    this.queries = new Queries(plan, store, host);
  }

  /** Commits records as one txid. */
  Outcome feed(String stream, List<Bytes> records, long time) {
    now = time;

    List<Message> messages = new ArrayList<>();
    records.forEach(
        data ->
            messages.add(
                new Message(new Identity.InLog("twin", stream, "" + ++sequence, 0), 0, data)));
    Outcome outcome = ingestor.ingest(stream, messages, time + TIMEOUT_MILLIS);
    if (outcome.stopped() != null) {
      throw new IllegalStateException("Even without faults, a batch fails. " + outcome.stopped());
    }
    return outcome;
  }

  Contents contents(long time) {
    now = time;
    return new Contents(queries);
  }
}
