package dev.tine.examples.billing;

import static dev.tine.Aggregators.max;
import static dev.tine.Aggregators.sum;
import static dev.tine.Aggregators.versions;

import dev.tine.CloudEvent;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.Gauge;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.TopologyProvider;
import dev.tine.Versions;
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

  /** An event with a mistyped year would wait in a period that no close reaches. */
  private static final Duration AHEAD = Duration.ofDays(90);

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
    State<String, Versions<Terms>> customers =
        topology
            .newStream("customers", Decoders.json(Customer.class))
            .groupBy(Customer::id)
            .persistentAggregate(
                "customers", versions(Customer::since, Customer::terms, Terms.codec()))
            .bySubject();
    Stream<Usage> usage =
        topology
            .newStream("events", Decoders.cloudEvents(Usage.Data.class))
            .dedupeBy(CloudEvent::identity, KEEP)
            .refuseAhead(CloudEvent::time, AHEAD)
            .keepHistory(CloudEvent::subject, CloudEvent::time, KEEP)
            .map(Usage::new);
    Stream<Metered> calls =
        usage.lookup(customers, Usage::customer, Metered::of).filter(m -> m.usage().isTokens());

    State<Windowed<Line>, Long> tokens =
        calls
            .groupBy(m -> new Line(m.customer(), m.usage().model()), Line.class)
            .window(Metered::periods, Metered::time)
            .persistentAggregate("tokens", sum(Metered::tokens))
            .bySubject()
            .acceptLate()
            .emitOnClose("invoice");
    topology
        .newDrpcStream("tokens", Period.class)
        .stateQuery(tokens, (state, period) -> state.range(period.customer(), period.name()))
        .map(line -> List.of(line.key().key().model(), line.value()));

    calls
        .groupBy(Metered::customer)
        .window(Metered::periods, Metered::time)
        .persistentAggregate("used", sum(Metered::tokens))
        .bySubject()
        .acceptLate()
        .emitWhen(
            "quota",
            customers,
            Windowed::key,
            key -> key.window().end().minusNanos(1),
            (used, terms) -> terms.isNearQuota(used));

    // When each user was last seen.
    State<Windowed<Seat>, Instant> users =
        calls
            .groupBy(m -> new Seat(m.customer(), m.usage().user()), Seat.class)
            .window(Metered::periods, Metered::time)
            .persistentAggregate("users", max(Metered::time, Codecs.instants()))
            .bySubject()
            .acceptLate()
            .emitCountOnClose("invoice-users");
    topology
        .newDrpcStream("users", Period.class)
        .stateQuery(users, (state, p) -> List.of(state.select(p.customer(), p.name()).count()));

    State<Windowed<String>, Long> days =
        calls
            .groupBy(Metered::customer)
            .window(Metered::days, Metered::time)
            .persistentAggregate("days", sum(Metered::tokens))
            .bySubject()
            .acceptLate();
    topology
        .newDrpcStream("chart", Span.class)
        .stateQuery(days, (state, s) -> state.select(s.customer()).from(s.from()).to(s.to()).list())
        .map(day -> List.of(day.key().window().name(), day.value()));

    // For comparing the load of all customers, these are hours of UTC.
    usage
        .filter(Usage::isTokens)
        .groupBy(Usage::customer)
        .window(Windows.tumbling(HOUR), Usage::time)
        .persistentAggregate("hours", sum(Usage::tokens))
        .bySubject()
        .acceptLate();

    Gauge<String> storage =
        usage
            .filter(u -> !u.isTokens())
            .groupBy(Usage::customer)
            .persistentGauge("storage", Usage::time, Usage::gb)
            .bySubject()
            .acceptLate()
            .emitOnClose(
                "invoice-gb-hours",
                customers,
                id -> id,
                Terms::months,
                level -> level.sum(HOUR, 6));
    topology
        .newDrpcStream("gb-hours", Period.class)
        .lookup(
            customers,
            Period::customer,
            (p, terms) ->
                terms == null
                    ? null
                    : Map.entry(p.customer(), terms.periods(Terms::months).named(p.name())))
        .filterNull()
        .stateQuery(
            storage, (gauge, p) -> List.of(gauge.over(p.getKey(), p.getValue()).sum(HOUR, 6)));
    return topology;
  }
}
