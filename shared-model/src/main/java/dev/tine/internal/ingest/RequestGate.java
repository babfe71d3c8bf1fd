package dev.tine.internal.ingest;

import dev.tine.internal.plan.FailureLimit;
import dev.tine.internal.store.Head;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The gate of a request. Its caller is there to be told, so too many failures always refuse it. */
record RequestGate(Health health, FailureLimit limit, Ingestor.Elsewhere elsewhere)
    implements Gate {
  @Override
  public void require(Failures failures, Supplier<String> firstCause) {
    long failed = failures.failed() + elsewhere.failures();
    long records = failures.judged() + failures.others() + elsewhere.records();
    if (limit.isPassed(failed, records)) {
      throw Gate.refusal(failed, records, "", firstCause.get());
    }
  }

  @Override
  public UnaryOperator<Head.Notes> notes(Tally tally) {
    return health.notes(tally);
  }
}
