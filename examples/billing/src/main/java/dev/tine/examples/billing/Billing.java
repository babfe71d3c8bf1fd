package dev.tine.examples.billing;

import static dev.tine.Aggregators.latest;
import static dev.tine.Aggregators.max;
import static dev.tine.Aggregators.sum;

import dev.tine.CloudEvent;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.Gauge;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.TopologyProvider;
import dev.tine.Windowed;
import dev.tine.Windows;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tokens, users and storage in each customer's own periods, with a history and an outbox. */
public final class Billing implements TopologyProvider {
  private static final Duration KEEP = Duration.ofDays(400);
  private static final Duration HOUR = Duration.ofHours(1);

  record Line(String customer, Optional<String> model) {}

  record Seat(String customer, String user) {}

  record Period(String customer, LocalDate start) {
    String name() {
      return start.toString();
    }
  }

  record Span(String customer, Instant from, Instant to) {}

  @Override
  public Topology topology() {
    Topology topology = new Topology("billing");
    State<String, Customer> customers =
        topology
            .newStream("customers", Decoders.json(Customer.class))
            .groupBy(Customer::id)
            .persistentAggregate(
                "customers", latest(Customer::updated, c -> c, Codecs.json(Customer.class)))
            .bySubject();
    Stream<Usage> usage =
        topology
            .newStream("events", Decoders.cloudEvents(Usage.Data.class))
            .dedupeBy(CloudEvent::identity, KEEP)
            .keepHistory(CloudEvent::subject, CloudEvent::time, KEEP)
            .lookup(customers, CloudEvent::subject, Usage::of);
    Stream<Usage> calls = usage.filter(Usage::isTokens);

    State<Windowed<Line>, Long> tokens =
        calls
            .groupBy(u -> new Line(u.customer(), u.model()), Line.class)
            .window(Usage::periods, Usage::time)
            .persistentAggregate("tokens", sum(Usage::tokens))
            .bySubject()
            .acceptLate()
            .emitOnClose("invoice");
    topology
        .newDrpcStream("tokens", Period.class)
        .stateQuery(tokens, (state, period) -> state.range(period.customer(), period.name()))
        .map(line -> List.of(line.key().key().model(), line.value()));

    calls
        .groupBy(Usage::customer)
        .window(Usage::periods, Usage::time)
        .persistentAggregate("used", sum(Usage::tokens))
        .bySubject()
        .acceptLate()
        .emitWhen("quota", customers, Windowed::key, (used, terms) -> terms.isNearQuota(used));

    // When each user was last seen. With a count, a cancel would leave a key of 0 to be counted.
    State<Windowed<Seat>, Instant> users =
        calls
            .groupBy(u -> new Seat(u.customer(), u.user()), Seat.class)
            .window(Usage::periods, Usage::time)
            .persistentAggregate("users", max(Usage::time, Codecs.instants()))
            .bySubject()
            .acceptLate();
    topology
        .newDrpcStream("users", Period.class)
        .stateQuery(users, (state, p) -> List.of(state.select(p.customer(), p.name()).count()));

    State<Windowed<String>, Long> hours =
        calls
            .groupBy(Usage::customer)
            .window(Windows.tumbling(HOUR), Usage::time)
            .persistentAggregate("hours", sum(Usage::tokens))
            .bySubject()
            .acceptLate();
    topology
        .newDrpcStream("chart", Span.class)
        .stateQuery(
            hours, (state, s) -> state.select(s.customer()).from(s.from()).to(s.to()).list())
        .map(hour -> List.of(hour.key().window().start(), hour.value()));

    Gauge<String> storage =
        usage
            .filter(u -> !u.isTokens())
            .groupBy(Usage::customer)
            .persistentGauge("storage", Usage::time, Usage::gb)
            .bySubject()
            .acceptLate();
    topology
        .newDrpcStream("gb-hours", Period.class)
        .lookup(
            customers,
            Period::customer,
            (p, terms) ->
                terms == null ? null : Map.entry(terms.id(), terms.periods().named(p.name())))
        .filterNull()
        .stateQuery(
            storage, (gauge, p) -> List.of(gauge.over(p.getKey(), p.getValue()).sum(HOUR, 6)));
    return topology;
  }
}
