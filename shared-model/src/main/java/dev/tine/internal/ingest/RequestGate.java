package dev.tine.internal.ingest;

import dev.tine.internal.catalog.Work;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.plan.FailureLimit;
import java.util.function.Supplier;

/** The gate of a request. Its caller is there to be told, so too many failures always refuse it. */
final class RequestGate implements Gate {
  private final Health health;
  private final FailureLimit limit;
  private final Ingestor.Elsewhere elsewhere;
  private long now;

  RequestGate(Health health, FailureLimit limit, Ingestor.Elsewhere elsewhere) {
    this.health = health;
    this.limit = limit;
    this.elsewhere = elsewhere;
  }

  @Override
  public void require(Failures failures, Supplier<String> firstCause) {
    long failed = failures.failed() + elsewhere.failures();
    long records = failures.judged() + failures.others() + elsewhere.records();
    if (limit.isPassed(failed, records)) {
      throw Gate.refusal(failed, records, "", firstCause.get());
    }
  }

  @Override
  public void see(Work work) {
    now = work.now();
  }

  @Override
  public void add(Transaction transaction, Tally tally) {
    health.add(transaction, tally, now);
  }

  @Override
  public void committed(Tally tally) {
    health.committed(tally);
  }
}
