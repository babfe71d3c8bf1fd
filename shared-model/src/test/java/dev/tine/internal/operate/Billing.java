package dev.tine.internal.operate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Stream;
import dev.tine.Windowed;
import dev.tine.Windows;
import dev.tine.internal.json.Json;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Operation;
import dev.tine.rig.Cache;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * A topology with a history, and an operator for it. State "credits" sums tokens times a rate by
 * customer and month, "peak" is each customer's largest use, "models" counts by model and customer,
 * and "all" counts everything.
 */
final class Billing {
  static final Instant FEBRUARY = Instant.parse("2026-02-01T00:00:00Z");
  static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");

  /** Where the states with a subject lie. */
  enum Place {
    PER_KEY,
    PACKED,
    SPREAD,
    TRANSACTIONAL,
    APART,
    FILES,
    CACHE
  }

  record Use(String customer, String model, long tokens, Instant time) {}

  record Model(String model, String customer) {}

  final Rig rig = new Rig(topology -> topology.newStream(Rig.STREAM, Decoders.text()));
  final MemoryStore apart = new MemoryStore();
  final MemoryFileStore files = new MemoryFileStore();
  final Cache cache = new Cache();

  // What the next deploy declares.
  Place place;
  ToLongFunction<Use> credits = Use::tokens;
  Duration keep = Duration.ofDays(400);
  Windows months = Windows.months(ZoneOffset.UTC);
  Consumer<State<Windowed<String>, Long>> rules = state -> {};
  Consumer<Stream<Use>> more = uses -> {};

  Billing(Place place) {
    this.place = place;
    deploy();
  }

  Billing(Place place, Consumer<State<Windowed<String>, Long>> rules) {
    this.place = place;
    this.rules = rules;
    deploy();
  }

  /** A record of the 10th of a month of 2026. */
  static String use(String customer, long tokens, int month) {
    return Json.write(
        new Use(customer, "large", tokens, Instant.parse("2026-0" + month + "-10T00:00:00Z")));
  }

  void deploy() {
    rig.bound.clear();
    Backing backing =
        switch (place) {
          case APART -> new Backing.Cells("cassandra", apart);
          case FILES -> new Backing.Files("s3", files);
          case CACHE -> new Backing.Cells("memcached", cache);
          default -> null;
        };
    if (backing != null) {
      List.of("credits", "peak", "models").forEach(state -> rig.bound.put(state, backing));
    }
    Storage storage =
        switch (place) {
          case PACKED -> Storage.packed(10);
          case SPREAD -> Storage.spread(3);
          case TRANSACTIONAL -> Storage.transactional();
          default -> Storage.opaque();
        };
    rig.deploy(
        topology -> {
          Source<Use> uses = topology.newStream(Rig.STREAM, Decoders.json(Use.class));
          if (keep != null) {
            uses.keepHistory(Use::customer, Use::time, keep);
          }
          if (place == Place.TRANSACTIONAL) {
            uses.transactional();
          }
          State<Windowed<String>, Long> total =
              uses.groupBy(Use::customer)
                  .window(months, Use::time)
                  .persistentAggregate("credits", Aggregators.sum(credits), storage)
                  .bySubject();
          rules.accept(total);
          uses.groupBy(Use::customer)
              .persistentAggregate("peak", Aggregators.max(Use::tokens, Codecs.longs()), storage)
              .bySubject();
          State<Model, Long> models =
              uses.groupBy(use -> new Model(use.model(), use.customer()), Model.class)
                  .persistentAggregate("models", Aggregators.count(), storage)
                  .bySubject("customer");
          State<String, Long> all = uses.persistentAggregate("all", Aggregators.count());
          more.accept(uses);
          topology
              .newDrpcStream("months")
              .stateQuery(
                  total,
                  (reader, customer) ->
                      reader.range(customer).stream()
                          .map(row -> row.value() + " " + reader.isFinal(row.key().window()))
                          .toList());
          topology
              .newDrpcStream("users")
              .stateQuery(
                  models,
                  (reader, model) ->
                      reader.range(model).stream().map(row -> row.key().customer()).toList());
          topology.newDrpcStream("all").stateQuery(all);
        });
  }

  void deploy(long rate) {
    credits = use -> use.tokens() * rate;
    deploy();
  }

  /** The JSON of a customer's credits in a month of 2026. */
  String credits(String customer, int month) {
    return rig.value("credits", Json.write(List.of(customer, "2026-0" + month)));
  }

  Operations operations() {
    return new Operations(rig.ingestor);
  }

  Operation close(Instant before) {
    return finish(id -> operations().close(before, id, rig.deadline()));
  }

  Operation rebuild(String state) {
    return rebuild(state, false, false);
  }

  Operation rebuild(String state, boolean dryRun, boolean reopen) {
    return finish(
        id ->
            operations()
                .rebuild(state, new Operations.Options(dryRun, reopen), id, rig.deadline()));
  }

  Operation erase(String subject) {
    return finish(id -> operations().erase(subject, id, rig.deadline()));
  }

  /** Cancels the customer's record that has so many tokens. */
  Cancelled cancel(String customer, long tokens) {
    String ref =
        events(customer).stream()
            .filter(
                event -> Rig.json(event.get("record").asText()).get("tokens").asLong() == tokens)
            .findFirst()
            .orElseThrow()
            .get("ref")
            .asText();
    return operations().cancel(ref, rig.deadline());
  }

  List<JsonNode> events(String customer) {
    return Rig.pages(cursor -> rig.queries.history().events(customer, null, null, cursor));
  }

  /** Each entry as its name, key and value. */
  List<String> outbox() {
    return Rig.pages(rig.queries.history()::outbox).stream()
        .map(
            entry -> entry.get("name").asText() + " " + entry.get("key") + " " + entry.get("value"))
        .sorted()
        .toList();
  }

  Manifest manifest() {
    return rig.store.all(Manifest.class).get(0);
  }

  private static Operation finish(Function<OptionalLong, Progress> call) {
    Progress progress = call.apply(OptionalLong.empty());
    for (int calls = 1; !progress.isDone(); calls++) {
      assertThat(calls).as("calls, of which the last got to %s", progress).isLessThan(20);
      progress = call.apply(progress.id());
    }
    return progress.operation().orElseThrow();
  }
}
