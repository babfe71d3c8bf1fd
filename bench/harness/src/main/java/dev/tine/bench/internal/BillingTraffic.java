package dev.tine.bench.internal;

import dev.tine.Aggregators;
import dev.tine.CloudEvent;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.OnConflict;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Versions;
import dev.tine.Windowed;
import dev.tine.Windows;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The job of examples/billing for events of tokens, with 32 days of ids and history. A customer's
 * events go to one shard, and every hundredth record is a copy of the one before it.
 */
final class BillingTraffic implements Traffic {
  static final Duration KEEP = Duration.ofDays(32);

  private static final int CUSTOMERS = 10_000;
  private static final int MODELS = 3;
  private static final int USERS = 5;
  private static final int COPY_EVERY = 100;
  private static final String CUSTOMER =
      """
      {"id":"%s","zone":"Europe/Berlin","anchorDay":%d,"quota":1000000000}\
      """;

  record Customer(String id, String zone, int anchorDay, long quota, Optional<Instant> since) {
    Terms terms() {
      return new Terms(zone, anchorDay, quota);
    }
  }

  record Terms(String zone, int anchorDay, long quota) {}

  record Data(String model, long tokens, String user) {}

  record Line(String customer, String part) {}

  private record Call(String customer, Instant time, Data data, Versions<Terms> terms) {
    static Call of(CloudEvent<Data> event, @Nullable Versions<Terms> terms) {
      return new Call(event.subject(), event.time(), event.data(), Objects.requireNonNull(terms));
    }

    long tokens() {
      return data.tokens();
    }

    Windows periods() {
      return terms.periods(t -> Windows.months(ZoneId.of(t.zone()), t.anchorDay()));
    }

    Windows days() {
      return terms.periods(t -> Windows.days(ZoneId.of(t.zone())));
    }
  }

  private final Random random = new Random(1);
  private final Map<Object, Long> tokens = new HashMap<>();
  private final List<String> names;
  private final boolean idsBySubject;

  BillingTraffic(boolean idsBySubject) {
    this(idsBySubject, CUSTOMERS);
  }

  BillingTraffic(boolean idsBySubject, int customers) {
    this.names = IntStream.range(0, customers).mapToObj(Usage::subject).toList();
    this.idsBySubject = idsBySubject;
  }

  @Override
  public Topology topology() {
    Topology topology = new Topology("billing");
    State<String, Versions<Terms>> customers =
        topology
            .newStream("customers", Decoders.json(Customer.class))
            .groupBy(Customer::id)
            .persistentAggregate(
                "customers",
                Aggregators.versions(Customer::since, Customer::terms, Codecs.json(Terms.class)))
            .bySubject();
    Source<CloudEvent<Data>> events =
        topology
            .newStream(Job.STREAM, Decoders.cloudEvents(Data.class))
            .dedupeBy(CloudEvent::identity, KEEP, OnConflict.KEEP_FIRST)
            .keepHistory(CloudEvent::subject, CloudEvent::time, KEEP);
    Stream<Call> calls =
        (idsBySubject ? events.idsBySubject(CloudEvent::subject, CloudEvent::time) : events)
            .lookup(customers, CloudEvent::subject, Call::of);
    calls
        .groupBy(call -> new Line(call.customer(), call.data().model()), Line.class)
        .window(Call::periods, Call::time)
        .persistentAggregate("tokens", Aggregators.sum(Call::tokens))
        .bySubject()
        .acceptLate()
        .emitOnClose("invoice");
    calls
        .groupBy(Call::customer)
        .window(Call::periods, Call::time)
        .persistentAggregate("used", Aggregators.sum(Call::tokens))
        .bySubject()
        .acceptLate()
        .emitWhen(
            "quota",
            customers,
            Windowed::key,
            key -> key.window().end().minusNanos(1),
            (used, terms) -> used >= terms.quota());
    calls
        .groupBy(call -> new Line(call.customer(), call.data().user()), Line.class)
        .window(Call::periods, Call::time)
        .persistentAggregate("users", Aggregators.max(Call::time, Codecs.instants()))
        .bySubject()
        .acceptLate()
        .emitCountOnClose("invoice-users");
    calls
        .groupBy(Call::customer)
        .window(Call::days, Call::time)
        .persistentAggregate("days", Aggregators.sum(Call::tokens))
        .bySubject()
        .acceptLate();
    calls
        .groupBy(Call::customer)
        .window(Windows.tumbling(Duration.ofHours(1)), Call::time)
        .persistentAggregate("hours", Aggregators.sum(Call::tokens))
        .bySubject()
        .acceptLate();
    return topology;
  }

  @Override
  public void prepare(Job job) {
    Map<String, Integer> days = anchorDays();
    List<String> terms =
        names.stream().map(name -> CUSTOMER.formatted(name, days.get(name))).toList();
    Writer writer = new Writer(job, 0);
    writer.ingest("customers", writer.fromShard(terms));
  }

  @Override
  public List<String> next(int shard, int shards, int count, Instant time, int seconds) {
    List<String> records = new ArrayList<>();
    for (int i = 1; i <= count; i++) {
      if (i % COPY_EVERY == 0) {
        records.add(records.get(i - 2));
        continue;
      }
      String customer = names.get(shard + shards * random.nextInt(names.size() / shards));
      long amount = 100L + random.nextInt(900);
      tokens.merge(customer, amount, Long::sum);
      records.add(
          "{\"specversion\":\"1.0\",\"source\":\"api\",\"id\":\""
              + new UUID(random.nextLong(), random.nextLong())
              + "\",\"type\":\"tokens\",\"subject\":\""
              + customer
              + "\",\"time\":\""
              + time.minusMillis(1_000L * seconds * (count - i) / count)
              + "\",\"data\":{\"model\":\"model-"
              + random.nextInt(MODELS)
              + "\",\"tokens\":"
              + amount
              + ",\"user\":\"user-"
              + random.nextInt(USERS)
              + "\"}}");
    }
    return records;
  }

  @Override
  public void check(Job job) {
    Map<Object, Long> found = new HashMap<>();
    job.export("used", (key, sum) -> found.merge(((Windowed<?>) key).key(), (Long) sum, Long::sum));
    check("Tine", found);
  }

  void check(String engine, Map<?, Long> found) {
    Totals.require(engine, "whether every customer's tokens are right", true, tokens.equals(found));
  }

  Map<String, Integer> anchorDays() {
    Map<String, Integer> days = new HashMap<>();
    names.forEach(name -> days.put(name, 1 + days.size() % 28));
    return days;
  }
}
