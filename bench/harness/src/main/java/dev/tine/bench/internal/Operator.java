package dev.tine.bench.internal;

import dev.tine.definition.internal.Role;
import dev.tine.internal.Host;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.ingest.Deploy;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.operate.Progress;
import java.time.Instant;
import java.util.OptionalLong;

/** A copy of the ingest function that takes the closes and the sweeps. */
final class Operator {
  private final Operations operations;
  private final Host host;

  Operator(Job job) {
    host = job.host();
    operations = new Operations(new Ingestor(job.plan(), job.stores(), host, Deploy.of("bench")));
  }

  /** Closes in steps as long as the gateway allows, and throws unless invoices are issued. */
  void close(Instant before) {
    OptionalLong id = OptionalLong.empty();
    Progress progress;
    do {
      long deadline = host.now() + Role.GATEWAY_TIMEOUT.toMillis();
      progress = operations.close(before, Operation.Options.NONE, id, deadline);
      id = progress.id();
    } while (!progress.isDone());
    Operation close = progress.operation().orElseThrow();
    if (!close.failure().isEmpty() || close.counts().handled() == 0) {
      throw new IllegalStateException("A close has failed, or issued nothing: " + close);
    }
  }

  void sweep() {
    operations.sweep(host.now() + Role.INGEST.timeout().toMillis());
  }
}
