package dev.tine.bench.internal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.GroupedStream;
import dev.tine.Storage;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Windowed;
import dev.tine.Windows;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.store.OrderedStore;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/** Seeded usage events, and a job with the four states of examples/metering. */
final class Metering {
  private static final Instant START = Instant.parse("2026-03-02T12:00:00Z");
  private static final Windows MONTHS = Windows.months(ZoneOffset.UTC);
  private static final int METERS = 3;
  private static final int USERS = 5;
  private static final List<String> STATES = List.of("totals", "ranking", "days", "seats");

  record Event(String id, String customer, String meter, long quantity, String user, Instant time) {
    String json() {
      return "{\"id\":\"%s\",\"customer\":\"%s\",\"meter\":\"%s\",\"quantity\":%s,\"user\":\"%s\",\"time\":\"%s\"}"
          .formatted(id, customer, meter, quantity, user, time);
    }
  }

  record Pair(String first, String second) {}

  record Day(String customer, LocalDate day, String meter) {}

  private final Workload customers = Workload.meters();
  private final Random random = new Random(1);
  private final List<Event> sent = new ArrayList<>();

  static Job job(OrderedStore store, Ids ids) {
    Topology topology = new Topology("metering");
    Stream<Event> events =
        ids.declare(
            topology.newStream(Job.STREAM, Decoders.json(Event.class)),
            Event::id,
            Event::customer,
            Event::time);
    for (String state : STATES) {
      Storage storage = state.equals("ranking") ? Storage.spread(16) : Storage.opaque();
      GroupedStream<?, Event> groups =
          state.equals("days")
              ? events.groupBy(Metering::day, Day.class)
              : events.groupBy(event -> pair(state, event), Pair.class);
      groups
          .window(MONTHS, Event::time)
          .persistentAggregate(state, Aggregators.sum(Event::quantity), storage);
    }
    return new Job(Plan.of(topology), store);
  }

  /** An event that happens so long after the start. */
  synchronized Event next(long millis) {
    Event event =
        new Event(
            new UUID(random.nextLong(), random.nextLong()).toString(),
            customers.next(1).get(0),
            "meter-" + random.nextInt(METERS),
            100 + random.nextInt(900),
            "user-" + random.nextInt(USERS),
            START.plusMillis(millis));
    sent.add(event);
    return event;
  }

  /** Throws unless every state has every event so far once. */
  synchronized void check(Job job) {
    for (String state : STATES) {
      Map<Object, Object> expected = new HashMap<>();
      sent.stream()
          .collect(
              groupingBy(
                  event -> state.equals("days") ? day(event) : pair(state, event),
                  summingLong(Event::quantity)))
          .forEach(
              (key, sum) ->
                  expected.put(new Windowed<>(key, MONTHS.containing(START).get(0)), sum));
      Map<Object, Object> found = new HashMap<>();
      job.export(state, found::put);
      Totals.require("Tine", state, expected, found);
    }
  }

  private static Day day(Event event) {
    return new Day(
        event.customer(), LocalDate.ofInstant(event.time(), ZoneOffset.UTC), event.meter());
  }

  private static Pair pair(String state, Event event) {
    return switch (state) {
      case "totals" -> new Pair(event.customer(), event.meter());
      case "ranking" -> new Pair(event.meter(), event.customer());
      default -> new Pair(event.customer(), event.user());
    };
  }
}
