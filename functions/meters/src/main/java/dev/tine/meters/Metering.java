package dev.tine.meters;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Aggregators;
import dev.tine.Change;
import dev.tine.CloudEvent;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.Source;
import dev.tine.Spelling;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Versions;
import dev.tine.meters.internal.api.OpenMeterApi;
import dev.tine.meters.internal.billing.Billing;
import dev.tine.meters.internal.billing.Contracts;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The topology of a file of meters, to which a Java app may add steps, states and functions.
 *
 * <pre>{@code
 * Metering metering = new Metering(file);
 * metering.meter("tokens").readings().persistentAggregate("prompts", count());
 * return metering.topology();
 * }</pre>
 */
public final class Metering {
  /** The name of the stream of CloudEvents. */
  public static final String EVENTS = "events";

  /** The name of the stream of customers' terms, and of their state. */
  public static final String CUSTOMERS = "customers";

  /** An event with a mistyped year would wait in a period that no close reaches. */
  private static final Duration AHEAD = Duration.ofDays(90);

  private final MeterFile file;
  private final Topology topology;
  private final State<String, Versions<Terms>> customers;
  private final Source<CloudEvent<JsonNode>> events;
  private final Map<String, MeterStates> meters = new LinkedHashMap<>();

  /** Declares all that a file says. */
  public Metering(MeterFile file) {
    this.file = file;
    topology = new Topology(file.name());
    Stream<Customer> records =
        topology
            .newStream(
                CUSTOMERS,
                Decoders.changesForLookup(Decoders.json(Customer.class, Spelling.NORMALIZED)))
            // A customer who is deleted from a table keeps the terms that their invoices need.
            .filter(change -> change.after() != null)
            // A change to another attribute makes no new terms.
            .filter(change -> !change.item().equals(change.before()))
            .map(
                change ->
                    change.kind() == Change.Kind.INSERT ? change.item() : change.item().whole());
    customers =
        records
            .groupBy(Customer::subject)
            .persistentAggregate(
                CUSTOMERS,
                Aggregators.versions(
                    Customer::since,
                    (Customer customer) -> customer.amendment(file),
                    Codecs.json(Amendment.class),
                    Amendment::periodsAlone,
                    (terms, amendment) -> amendment.applyTo(terms, file.limits())))
            .bySubject();
    Contracts contracts =
        new Contracts(
            customers,
            starts(records, "zone", Customer::zone),
            starts(records, "day", Customer::anchorDay));
    events =
        topology
            .newStream(
                EVENTS, Decoders.cloudEventsTimedOnArrival(JsonNode.class, Spelling.NORMALIZED))
            .dedupeBy(CloudEvent::identity, file.history())
            .ignoreExpiry()
            .refuseAhead(CloudEvent::time, AHEAD)
            .keepHistory(Filing::subject, Filing::time, file.history());
    if (file.ids() == MeterFile.Ids.BY_SUBJECT) {
      events.idsBySubject(CloudEvent::subject, CloudEvent::time);
    }
    for (Meter meter : file.meters()) {
      meters.put(meter.slug(), MeterFlow.declare(meter, events));
    }
    topology.deleteOldStates(MeterFlow.STATE_NAME.asMatchPredicate());
    OpenMeterApi.addTo(this);
    UnreadList.addTo(topology, meters());
    Billing.addTo(this, contracts);
  }

  /** By customer, the earliest time from which a record gives a field. */
  private static State<String, Instant> starts(
      Stream<Customer> records, String name, Function<Customer, Optional<?>> field) {
    return records
        .filter(customer -> field.apply(customer).isPresent())
        .withArrival(
            (customer, arrival) -> Map.entry(customer.subject(), customer.since().orElse(arrival)))
        .groupBy(Map.Entry::getKey)
        .persistentAggregate(
            CUSTOMERS + "-" + name + "-since",
            Aggregators.min(Map.Entry::getValue, Codecs.instants()))
        .bySubject();
  }

  /** The topology, which a {@code TopologyProvider} returns. */
  public Topology topology() {
    return topology;
  }

  /** What it was made from. */
  public MeterFile file() {
    return file;
  }

  /** The stream of events. */
  public Source<CloudEvent<JsonNode>> events() {
    return events;
  }

  /** Every version of each customer's terms. */
  public State<String, Versions<Terms>> customers() {
    return customers;
  }

  /** The meters, in the order of the file. */
  public List<MeterStates> meters() {
    return List.copyOf(meters.values());
  }

  /**
   * One meter.
   *
   * @throws IllegalArgumentException if there is none with this slug
   */
  public MeterStates meter(String slug) {
    MeterStates states = meters.get(slug);
    if (states == null) {
      throw new IllegalArgumentException(
          "There is no meter '%.100s'. There are: %s."
              .formatted(slug, String.join(", ", meters.keySet())));
    }
    return states;
  }
}
