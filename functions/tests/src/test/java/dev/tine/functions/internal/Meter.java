package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.Gateway.HTTP_API;
import static dev.tine.functions.internal.Events.body;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Spelling;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Windowed;
import dev.tine.Windows;
import dev.tine.internal.store.Stores;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/** An app with subjects, a history and an outbox. */
final class Meter {
  static final String FEBRUARY = "2025-02-01T00:00:00Z";

  record Use(String customer, Instant time, long units) {}

  private Meter() {}

  /** The topology that charges {@code price} for a unit. */
  static Topology topology(long price) {
    Topology topology = new Topology("meter");
    Stream<Use> uses =
        topology
            .newStream("uses", Decoders.json(Use.class, Spelling.VERBATIM))
            .keepHistory(Use::customer, Use::time, Duration.ofDays(400));
    State<Windowed<String>, Long> charged =
        uses.groupBy(Use::customer)
            .window(Windows.months(ZoneOffset.UTC), Use::time)
            .persistentAggregate("charged", Aggregators.sum((Use use) -> price * use.units()))
            .bySubject()
            .emitWhen("large", (key, total) -> total >= 100)
            .emitOnClose("invoice");
    State<String, Long> everyone =
        uses.groupBy(use -> "all").persistentAggregate("everyone", Aggregators.count());
    topology
        .newDrpcStream("charged")
        .stateQuery(charged, (state, customer) -> state.range(customer))
        .map(month -> List.of(month.key().key(), month.value()));
    topology.newDrpcStream("everyone").map(args -> "all").stateQuery(everyone);
    topology
        .newDrpcStream("own")
        .stateQuery(charged, (state, args) -> state.range("acme"))
        .map(month -> month.value());
    return topology;
  }

  static Functions functions(long price, Stores store) {
    return new Functions(topology(price), "", store);
  }

  /** Sends a use in January 2025. */
  static void use(Functions functions, String customer, long units) {
    String use =
        Events.JSON
            .createObjectNode()
            .put("customer", customer)
            .put("time", "2025-01-15T00:00:00Z")
            .put("units", units)
            .toString();
    body(200, functions.ingest(HTTP_API.post("/streams/uses", use)));
  }

  /** The ref of one of a customer's records. */
  static String anyRef(Functions functions, String customer) {
    return body(200, functions.query(HTTP_API.get("/events?subject=" + customer)))
        .at("/items/0/ref")
        .asText();
  }
}
