package dev.tine.bench.internal;

import dev.tine.definition.internal.Polling;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Senders of one event a request, on the direct route and on the buffered one. On the direct route
 * each request is a batch. A buffer answers at once, and its pollers cut the batches.
 */
final class SingleEvents {
  private static final int SENDERS = 64;

  /** Assumed of a request that only puts an event in the buffer. */
  private static final int MILLIS_TO_BUFFER = 25;

  private static final int SECOND = 1_000;

  /** The way to the engine. */
  enum Route {
    DIRECT("Direct"),
    KINESIS("Kinesis"),
    SQS("SQS");

    final String label;

    Route(String label) {
      this.label = label;
    }
  }

  /**
   * One set-up.
   *
   * @param busy whether a sender sends as soon as it has its reply, or else once a second
   */
  record Case(boolean busy, Route route, Ids ids, boolean inFiles) {
    String figure(String what) {
      return "single.%s.%s.%s.%s.%s".formatted(busy, route, ids, inFiles, what);
    }

    /** Files need a whole round of clean-up, and a shard's lists of ids time to fill. */
    int rounds() {
      if (inFiles) {
        return 32;
      }
      return route == Route.KINESIS && ids == Ids.BY_SUBJECT ? 16 : 4;
    }

    /** For each event, with the requests for files priced in write units. */
    double writeUnits(Figures f) {
      return f.get(figure("writes")) + f.get(figure("files"));
    }

    /** For each event: the request, and the buffer with the invocation that fills it. */
    double dollarsToAccept(Figures f) {
      double buffering = Prices.lambda(1, MILLIS_TO_BUFFER);
      double stream = Prices.KINESIS_STREAM_SECOND / f.get(figure("rate"));
      return Prices.GATEWAY_REQUEST
          + switch (route) {
            case DIRECT -> 0;
            case KINESIS -> buffering + Prices.KINESIS_RECORD + stream;
            case SQS -> buffering + Prices.SQS_MESSAGE;
          };
    }

    /** For each event: the stores, and the invocations that commit. */
    double dollarsToCount(Figures f) {
      return writeUnits(f) * Prices.WRITE_UNIT
          + f.get(figure("reads")) * Prices.READ_UNIT
          + Prices.lambda(1 / f.get(figure("batch")), f.get(figure("millis")));
    }
  }

  static final Case DIRECT = new Case(true, Route.DIRECT, Ids.EACH, false);
  static final Case BUFFERED = new Case(true, Route.KINESIS, Ids.BY_SUBJECT, true);
  static final List<Case> CASES =
      List.of(
          DIRECT,
          new Case(true, Route.KINESIS, Ids.EACH, false),
          new Case(true, Route.KINESIS, Ids.BY_SUBJECT, false),
          BUFFERED,
          new Case(true, Route.SQS, Ids.BY_SUBJECT, false),
          new Case(false, Route.DIRECT, Ids.EACH, false),
          new Case(false, Route.SQS, Ids.EACH, false));

  private final Case test;
  private final Metering metering = new Metering();
  private final MeteredFiles files = new MeteredFiles(new MemoryFileStore()).delay();
  private final Random random = new Random(1);
  private final Job job;
  private final Writers writers;
  private int rounds;
  private int batches;
  private int events;

  private SingleEvents(Case test, OrderedStore store) {
    this.test = test;
    Job plain = Metering.job(store, test.ids());
    job = test.inFiles() ? plain.inFiles(files) : plain;
    writers = new Writers(job, test.route() == Route.DIRECT ? SENDERS : Dollars.SHARDS);
    run(2);
    batches = 0;
    events = 0;
    files.take();
    writers.takeMillis();
  }

  /** Requests are counted on the emulator, and the time is taken on the memory store. */
  static void measure(Figures figures) {
    CASES.forEach(test -> measure(figures, test));
  }

  static void measure(Figures figures, Case test) {
    int rounds = test.rounds();
    try (Dynamo dynamo = new Dynamo(DelayedStore.ROUND_TRIP)) {
      Dynamo.Meter meter = new Dynamo.Meter();
      SingleEvents run = new SingleEvents(test, dynamo.store(dynamo.newTables(), meter));
      meter.reset();
      run.run(rounds);
      figures.put(test.figure("writes"), meter.writes().sum() / run.events);
      figures.put(test.figure("reads"), meter.reads().sum() / run.events);
      figures.put(test.figure("files"), run.files.take().writeUnits() / run.events);
      figures.put(test.figure("batch"), (double) run.events / run.batches);
      run.metering.check(run.job);
    }
    SingleEvents run =
        new SingleEvents(test, new DelayedStore(new MemoryStore(), DelayedStore.ROUND_TRIP));
    long start = System.nanoTime();
    run.run(rounds);
    // Senders or a buffer set the rate, unless counting falls behind it.
    double taken = Figures.millisSince(start) / SECOND;
    double seconds =
        test.route() != Route.DIRECT ? Math.max(taken, rounds) : test.busy() ? taken : rounds;
    figures.put(test.figure("rate"), run.events / seconds);
    figures.put(test.figure("millis"), run.writers.takeMillis() / run.events);
    run.metering.check(run.job);
  }

  private void run(int count) {
    if (test.route() == Route.DIRECT) {
      sendDirectly(count);
    } else {
      IntStream.range(rounds, rounds + count).forEach(this::poll);
    }
    rounds += count;
  }

  /** Each sender makes so many requests, and has a warm copy of the function to itself. */
  private void sendDirectly(int count) {
    long start = System.nanoTime();
    Threads.start(
            SENDERS,
            sender -> {
              for (int i = 0; i < count; i++) {
                long due = (long) i * SECOND + (long) sender * SECOND / SENDERS;
                if (!test.busy()) {
                  Threads.pause(Duration.ofMillis(due).minusNanos(System.nanoTime() - start));
                }
                String event = metering.next((long) rounds * SECOND + due).json();
                writers.invoke(sender, List.of(event), (writer, one) -> Writer.fromRequest(one));
              }
            })
        .join();
    batches += SENDERS * count;
    events += SENDERS * count;
  }

  /**
   * A second's events go to the shards, or to the queue's pollers. That is at random, except that a
   * subject whose ids are kept together has one shard. The window of one second then closes each
   * batch before it is full.
   */
  private void poll(int second) {
    int count = test.busy() ? SENDERS * SECOND / MILLIS_TO_BUFFER : SENDERS;
    List<List<String>> cut = new ArrayList<>();
    while (cut.size() < Dollars.SHARDS) {
      cut.add(new ArrayList<>());
    }
    for (long i = 0; i < count; i++) {
      Metering.Event event = metering.next((long) second * SECOND + i * SECOND / count);
      int poller =
          test.route() == Route.KINESIS && test.ids() == Ids.BY_SUBJECT
              ? Math.floorMod(Bytes.of(event.customer()).digest().hashCode(), cut.size())
              : random.nextInt(cut.size());
      cut.get(poller).add(event.json());
    }
    Polling polling = test.route() == Route.SQS ? Polling.SQS : Polling.KINESIS;
    if (polling.window().toMillis() != SECOND
        || cut.stream().anyMatch(batch -> batch.size() > polling.batchSize())) {
      throw new IllegalStateException("The pollers no longer cut batches as this model does.");
    }
    writers.deliver(
        cut,
        polling == Polling.SQS ? (writer, batch) -> Writer.fromQueue(batch) : Writer::fromShard);
    batches += cut.size();
    events += count;
  }
}
