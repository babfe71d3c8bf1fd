package dev.tine.bench.internal;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Topology;
import dev.tine.internal.store.Stores;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/** Seeded usage events of 200 bytes, and the job that sums their tokens by subject. */
final class Usage {
  private static final int BYTES = 200;
  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

  /** What the job reads of an event. */
  record Event(String subject, Instant time, long tokens) {}

  private final Random random = new Random(1);
  private final Map<String, Long> tokens = new HashMap<>();
  private long made;

  /** A job that multiplies tokens by a price. Its stream and its state have word count's names. */
  static Job job(Stores stores, long price) {
    Topology topology = new Topology("usage");
    topology
        .newStream(Job.STREAM, Decoders.json(Event.class))
        .keepHistory(Event::subject, Event::time, Duration.ofDays(400))
        .groupBy(Event::subject)
        .persistentAggregate(Job.STATE, Aggregators.sum((Event event) -> price * event.tokens()));
    return new Job(topology, stores);
  }

  static String subject(int number) {
    return "customer-%05d".formatted(number);
  }

  /** Events that go round the subjects. Each has a random UUID. */
  List<String> next(int count, int subjects) {
    List<String> events = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String subject = subject((int) (made % subjects));
      long amount = 100L + random.nextInt(900);
      tokens.merge(subject, amount, Long::sum);
      String start =
          "{\"id\":\"%s\",\"subject\":\"%s\",\"time\":\"%s\",\"tokens\":%d,\"model\":\"model-%d\",\"user\":\"user-%03d\",\"path\":\""
              .formatted(
                  new UUID(random.nextLong(), random.nextLong()),
                  subject,
                  START.plusMillis(37 * made++),
                  amount,
                  random.nextInt(5),
                  random.nextInt(1_000));
      events.add(
          start
              + "/v1/projects/default/completions/stream".substring(0, BYTES - 2 - start.length())
              + "\"}");
    }
    return events;
  }

  /** Throws unless the job's state has every event so far once, at this price. */
  void check(Job job, long price) {
    List<String> subjects = List.copyOf(tokens.keySet());
    List<?> found = job.values(job.queries(), subjects);
    if (!found.equals(tokens.values().stream().map(sum -> price * sum).toList())) {
      throw new IllegalStateException("The totals of the usage events are wrong.");
    }
  }
}
