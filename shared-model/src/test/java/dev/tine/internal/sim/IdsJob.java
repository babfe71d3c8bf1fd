package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.Aggregators;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Topology;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Bytes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Events of which most come more than once, on a stream whose ids outlive a queue's messages, so
 * that those get no receipts. Mostly the ids are kept by subject, in lists that a few of them fill.
 * Each event adds 10 to the power of its number, so each digit of the total must end up as 1.
 */
final class IdsJob implements Job {
  private record Charge(int number, int subject, long millis, boolean bad) {
    static Charge parse(byte[] record) {
      String[] words = new String(record, UTF_8).split(" ", -1);
      return new Charge(
          Integer.parseInt(words[0]),
          Integer.parseInt(words[1]),
          Long.parseLong(words[2]),
          Boolean.parseBoolean(words[3]));
    }

    Bytes encode() {
      return Bytes.of(number + " " + subject + " " + millis + " " + bad);
    }

    long amount() {
      if (bad) {
        throw new IllegalArgumentException("bad record");
      }
      return (long) Math.pow(10, number);
    }
  }

  private final Plan plan;
  private final List<Charge> events = new ArrayList<>();

  IdsJob(Dice dice) {
    Topology topology = new Topology("ids");
    Source<Charge> source =
        topology
            .newStream("events", Charge::parse)
            .parallelismHint(dice.oneOf(1, 2, 3, 3))
            .dedupeBy(event -> "e" + event.number(), Duration.ofDays(15));
    if (dice.percent(80)) {
      source.idsBySubject(
          event -> "s" + event.subject(), event -> Instant.ofEpochMilli(event.millis()));
    }
    if (dice.percent(20)) {
      source.transactional();
    }
    source.persistentAggregate("total", Aggregators.sum(Charge::amount));
    plan = Plan.of(topology);
    plan.stream("events").limitIdsInList(dice.oneOf(1, 2, 3));
    for (int number = dice.between(3, 6); number >= 0; number--) {
      Charge event =
          new Charge(
              number,
              dice.oneOf(0, 0, 0, 1),
              dice.oneOf(0, 0, 5_000_000, 80_000_000),
              dice.percent(10));
      events.addAll(Collections.nCopies(dice.between(1, 3), event));
    }
    List<Charge> left = new ArrayList<>(events);
    events.replaceAll(any -> dice.take(left));
  }

  @Override
  public Plan plan() {
    return plan;
  }

  @Override
  public boolean hasAllReceipts() {
    return false;
  }

  @Override
  public List<Supply> supplies() {
    return List.of(
        new Supply(plan.streamNames(), events.stream().map(Charge::encode).toList(), Set.of()));
  }

  @Override
  public void verify(Queries queries, History history, long now) {
    Contents contents = new Contents(queries);
    Object total = contents.of(plan.state("total")).get(State.GLOBAL);
    requireEqual(
        "The total",
        total == null ? 0L : total,
        events.stream().filter(event -> !event.bad()).distinct().mapToLong(Charge::amount).sum());
    requireEqual(
        "Dead letters",
        contents.deadLetters().stream().map(letter -> letter.data().toString()).sorted().toList(),
        events.stream()
            .filter(Charge::bad)
            .map(event -> event.encode().toString())
            .sorted()
            .toList());
  }

  @Override
  public String toString() {
    return events.toString();
  }
}
