package dev.tine.meters.internal.billing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.CloudEvent;
import dev.tine.RouteReply;
import dev.tine.RouteRequest;
import dev.tine.RouteWrites;
import dev.tine.StateReads;
import dev.tine.Statement;
import dev.tine.Versions;
import dev.tine.Window;
import dev.tine.meters.Aggregation;
import dev.tine.meters.Limit;
import dev.tine.meters.Meter;
import dev.tine.meters.MeterStates;
import dev.tine.meters.Metering;
import dev.tine.meters.Reading;
import dev.tine.meters.Terms;
import dev.tine.meters.Total;
import dev.tine.meters.internal.text.Plain;
import dev.tine.meters.internal.usage.Refused;
import dev.tine.meters.internal.usage.Tally;
import dev.tine.meters.internal.usage.UsageReader;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The limits of a file: their alerts, and the route that admits events within them. */
public final class Quotas {
  private final Metering metering;
  private final Contracts contracts;
  private final Map<String, Limit> limits = new LinkedHashMap<>();

  /** The key of an alert. */
  record Share(String subject, String share) {}

  Quotas(Metering metering, Contracts contracts) {
    this.contracts = contracts;
    this.metering = metering;
    for (Limit limit : metering.file().limits()) {
      require(limit, metering.meter(limit.meter()).meter(), limits);
    }
  }

  /** Adds a limit to the earlier ones, unless it could not work. */
  public static void require(Limit limit, Meter meter, Map<String, Limit> earlier) {
    Aggregation aggregation = meter.aggregation();
    if (!Set.of(Aggregation.COUNT, Aggregation.SUM, Aggregation.UNIQUE_COUNT)
        .contains(aggregation)) {
      throw new IllegalArgumentException(
          "A limit needs a meter with COUNT, SUM or UNIQUE_COUNT, and '%s' has %s."
              .formatted(meter.slug(), aggregation));
    }
    if (earlier.put(limit.name(), limit) != null) {
      throw new IllegalArgumentException(
          "An earlier limit has the name '%s'. Rename one.".formatted(limit.name()));
    }
  }

  void declare() {
    metering
        .topology()
        .newWriteRoute(
            "POST /limits/{name}/admit",
            (request, writes) -> Refused.orReply(() -> admit(request, writes)));
    for (Limit limit : limits.values()) {
      if (!limit.alertAt().isEmpty()
          && metering.meter(limit.meter()) instanceof MeterStates.Totalled states) {
        // The days are filled after the quarters, so both can be read once they can.
        metering
            .topology()
            .newAlerts(
                limit.name(),
                states.days(),
                metering.customers(),
                contracts::periodsOf,
                Share.class,
                sheet -> addReached(limit, states, sheet));
      }
    }
  }

  private void addReached(Limit limit, MeterStates states, Statement.Sheet<Share> sheet) {
    // A changed meter fills itself with all past periods.
    if (!sheet.period().end().isAfter(sheet.reads().closedBefore())) {
      return;
    }
    BigDecimal used = usedIn(states, sheet.reads(), sheet.subject(), sheet.period()).quantity();
    Versions<Terms> terms = contracts.of(sheet.reads(), sheet.subject());
    BigDecimal amount = amountAt(limit, terms, sheet.period().end().minusNanos(1));
    for (BigDecimal share : limit.alertAt()) {
      if (used.signum() > 0 && used.compareTo(amount.multiply(share)) >= 0) {
        sheet.add(new Share(sheet.subject(), Plain.number(share)), used);
      }
    }
  }

  private BigDecimal amountAt(Limit limit, Versions<Terms> terms, Instant time) {
    Map<String, BigDecimal> own = Objects.requireNonNull(terms.at(time)).limits();
    if (!own.containsKey(limit.name()) && !limits.keySet().containsAll(own.keySet())) {
      throw new Refused(
          409,
          ("The customer has an amount for %s, which the file has lost, and none for the new limit"
                  + " '%s'. Send their 'limits' again, with a 'since' for any past time.")
              .formatted(
                  own.keySet().stream().filter(name -> !limits.containsKey(name)).sorted().toList(),
                  limit.name()));
    }
    return own.getOrDefault(limit.name(), limit.perPeriod());
  }

  private RouteReply admit(RouteRequest request, RouteWrites writes) {
    Limit limit = limits.get(request.path("name"));
    if (limit == null) {
      return RouteReply.problem(
          404,
          "There is no limit '%.100s'. The file has %s."
              .formatted(request.path("name"), limits.keySet()));
    }
    List<byte[]> events = writes.records(metering.events());
    if (events.size() != 1) {
      throw new IllegalArgumentException("This takes one event, and not " + events.size() + ".");
    }
    RouteWrites.Admission answer =
        writes.admit(
            metering.events(),
            limit.name(),
            events.get(0),
            (stored, event) -> allowance(limit, stored, event));
    // Only an event that counts already is admitted past the limit, as after another limit's admit.
    if (answer.admitted() && answer.left().signum() < 0) {
      return RouteReply.problem(
          409,
          "The event was counted before this limit was asked, and its subject is %s over the limit."
              .formatted(Plain.number(answer.left().negate())));
    }
    Map<String, Object> reply = new LinkedHashMap<>();
    reply.put("admitted", answer.admitted());
    reply.put("left", Plain.number(answer.left().max(BigDecimal.ZERO)));
    return RouteReply.json(answer.admitted() ? 200 : 402, reply);
  }

  private RouteWrites.Allowance allowance(
      Limit limit, StateReads stored, CloudEvent<JsonNode> event) {
    // With a mistyped type, every event would cost nothing.
    Optional<String> unmetered = metering.file().whyUnmetered(event.type());
    if (unmetered.isPresent()) {
      throw new IllegalArgumentException(unmetered.get());
    }
    MeterStates states = metering.meter(limit.meter());
    Versions<Terms> terms = contracts.of(stored, event.subject());
    Window period = terms.periods(Terms::periods).containing(event.time()).get(0);
    Optional<String> lack = UsageReader.whyShort(stored, states, period.start());
    if (lack.isPresent()) {
      throw new Refused(409, lack.get());
    }
    Tally used = usedIn(states, stored, event.subject(), period);
    BigDecimal before = used.quantity();
    Reading reading = states.meter().read(event);
    if (reading != null) {
      used.add(reading.series(), Total.of(states.meter().aggregation(), reading));
    }
    return new RouteWrites.Allowance(
        amountAt(limit, terms, event.time()).subtract(before), used.quantity().subtract(before));
  }

  private static Tally usedIn(
      MeterStates states, StateReads stored, String subject, Window period) {
    Tally used = new Tally(states.meter());
    new Usage(stored).of(states, subject, period.start(), period.end()).values().forEach(used::add);
    return used;
  }
}
