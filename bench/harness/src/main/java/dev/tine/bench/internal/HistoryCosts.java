package dev.tine.bench.internal;

import dev.tine.definition.internal.Role;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.ingest.Deploy;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.operate.Progress;
import dev.tine.internal.read.Events;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Stores;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/** The round trips that a history takes to write, to list for one subject, and to rebuild from. */
final class HistoryCosts {
  static final List<Integer> EVENTS = List.of(20_000, 200_000);

  private static final int BATCH = 1_000;
  private static final int EVENTS_PER_SUBJECT = 100;

  private HistoryCosts() {}

  static String figure(int events, String what) {
    return "history." + events + "." + what;
  }

  static void measure(Part part, Figures figures) {
    for (int events : part.some(EVENTS)) {
      Stores stores = Job.inMemory();
      Meter meter = new Meter();
      SimulatedHost host = new SimulatedHost(Instant.parse("2026-03-02T00:00:00Z"), Duration.ZERO);
      Job job = Usage.job(stores, 10).simulated(meter, host);
      Usage usage = new Usage();
      Writer writer = new Writer(job, 0);
      for (int sent = 0; sent < events; sent += BATCH) {
        writer.send(usage.next(BATCH, events / EVENTS_PER_SUBJECT));
      }
      long ingested = host.roundTrips();
      figures.put(figure(events, "ingest"), (double) ingested);

      meter.reset();
      listFirstSubject(job.queries());
      long listed = host.roundTrips();
      figures.put(figure(events, "list"), (double) (listed - ingested));
      figures.put(figure(events, "listed"), meter.get(Meter.Of.BYTES_READ));

      Job mended = Usage.job(stores, 3).simulated(meter, host);
      rebuild(mended);
      figures.put(figure(events, "rebuild"), (double) (host.roundTrips() - listed));
      usage.check(mended, 3);
    }
  }

  private static void listFirstSubject(Queries queries) {
    Events.Filter filter = new Events.Filter(Usage.subject(0), Instant.MIN, Instant.MAX);
    int found = 0;
    Cursor cursor = null;
    do {
      Events.Page page = queries.events(filter, cursor);
      found += page.events().size();
      cursor = page.next();
    } while (cursor != null);
    Totals.require("The history", "the subject's events", EVENTS_PER_SUBJECT, found);
  }

  /** Runs it as a new deploy, in steps as long as the gateway allows. */
  private static void rebuild(Job job) {
    Operations operations =
        new Operations(new Ingestor(job.plan(), job.stores(), job.host(), Deploy.of("mended")));
    OptionalLong id = OptionalLong.empty();
    Progress progress;
    do {
      long deadline = job.host().now() + Role.GATEWAY_TIMEOUT.toMillis();
      progress = operations.rebuild(Job.STATE, Operation.Options.NONE, id, deadline);
      id = progress.id();
    } while (!progress.isDone());
  }
}
