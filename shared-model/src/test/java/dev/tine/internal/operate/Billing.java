package dev.tine.internal.operate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import dev.tine.internal.catalog.Catalog;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Operation.Options;
import dev.tine.internal.catalog.View;
import dev.tine.internal.json.Json;
import dev.tine.internal.log.Tuning;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.rig.Cache;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedFiles;
import dev.tine.rig.ScriptedStore;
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
  static final Instant APRIL = Instant.parse("2026-04-01T00:00:00Z");
  static final Instant MAY = Instant.parse("2026-05-01T00:00:00Z");

  static final Options DRY_RUN = new Options(true, false, false, false);
  static final Options REOPEN = new Options(false, true, false, false);
  static final Options FRESH = new Options(false, false, true, false);
  static final Options FORCE = new Options(false, false, false, true);

  /** Where the states with a subject lie. */
  enum Place {
    RUNS,
    OPAQUE,
    TRANSACTIONAL,
    APART,
    FILES,
    CACHE
  }

  record Use(String customer, String model, long tokens, Instant time) {}

  record Model(String model, String customer) {}

  final Rig rig;
  final ScriptedStore apart = new ScriptedStore();
  final ScriptedFiles files = new ScriptedFiles(new MemoryFileStore());
  final Cache cache = new Cache();

  // What the next deploy declares.
  Place place;
  ToLongFunction<Use> credits = Use::tokens;
  Duration keep = Duration.ofDays(400);
  Windows months = Windows.months(ZoneOffset.UTC);
  Consumer<State<Windowed<String>, Long>> rules;
  Consumer<Stream<Use>> more = uses -> {};

  Billing(Place place) {
    this(place, state -> {});
  }

  Billing(Place place, Consumer<State<Windowed<String>, Long>> rules) {
    this(place, rules, Tuning.SHIPPED);
  }

  Billing(Place place, Consumer<State<Windowed<String>, Long>> rules, Tuning tuning) {
    this.rig = new Rig(topology -> topology.newStream(Rig.STREAM, Decoders.text()), tuning);
    this.place = place;
    this.rules = rules;
    deploy();
  }

  /** Rules for "credits" by which it takes late records, and is invoiced. */
  static void invoiced(State<Windowed<String>, Long> credits) {
    credits.acceptLate().emitOnClose("invoice");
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
          case OPAQUE -> Storage.opaque();
          case TRANSACTIONAL -> Storage.transactional();
          default -> Storage.runs();
        };
    rig.deploy(
        topology -> {
          Source<Use> uses = topology.newStream(Rig.STREAM, Decoders.json(Use.class));
          if (keep != null) {
            uses.keepHistory(Use::customer, Use::time, keep);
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

  /** Deploys with further states on the stream, in the place of any earlier ones. */
  void deploy(Consumer<Stream<Use>> further) {
    more = further;
    deploy();
  }

  void waitUntil(Instant time) {
    rig.now = time.toEpochMilli();
  }

  /** The JSON of a customer's credits in a month of 2026. */
  String credits(String customer, int month) {
    return rig.value("credits", Json.write(List.of(customer, "2026-0" + month)));
  }

  Operations operations() {
    return new Operations(rig.ingestor);
  }

  void sweep() {
    operations().sweep(rig.deadline());
  }

  Operation close(Instant before) {
    return close(before, Options.NONE);
  }

  Operation close(Instant before, Options options) {
    return finish(id -> operations().close(before, options, id, rig.deadline()));
  }

  Operation rebuild(String state) {
    return rebuild(state, Options.NONE);
  }

  Operation rebuild(String state, Options options) {
    return finish(id -> operations().rebuild(state, options, id, rig.deadline()));
  }

  Operation erase(String subject) {
    return finish(id -> operations().erase(subject, id, rig.deadline()));
  }

  /** Cancels the customer's record that has so many tokens. */
  Cancelled cancel(String customer, long tokens) {
    return operations().cancel(ref(customer, tokens), false, rig.deadline());
  }

  Cancelled cancelByForce(String customer, long tokens) {
    return operations().cancel(ref(customer, tokens), true, rig.deadline());
  }

  String ref(String customer, long tokens) {
    return events(customer).stream()
        .filter(event -> Rig.json(event.get("record").asText()).get("tokens").asLong() == tokens)
        .findFirst()
        .orElseThrow()
        .get("ref")
        .asText();
  }

  List<JsonNode> events(String customer) {
    return Rig.pages(cursor -> rig.queries.history().events(customer, null, null, cursor));
  }

  List<JsonNode> entries() {
    return Rig.pages(cursor -> rig.queries.history().outbox(null, cursor));
  }

  /** Each entry as its name, key and value. A key's entries come oldest first. */
  List<String> outbox() {
    return entries().stream()
        .map(
            entry -> entry.get("name").asText() + " " + entry.get("key") + " " + entry.get("value"))
        .toList();
  }

  /** The value of each entry. */
  List<String> values() {
    return entries().stream().map(entry -> entry.get("value").toString()).toList();
  }

  Catalog catalog() {
    return rig.database().read(View::catalog);
  }

  /** Runs an action before each request to any of the stores, but a delete of items. */
  void beforeEachRequest(Runnable action) {
    for (ScriptedStore store : List.of(rig.store, apart)) {
      store.beforePut = put -> action.run();
      store.beforeGet = keys -> action.run();
      store.beforeQuery = action;
    }
    rig.files.beforeRequest = action;
    files.beforeRequest = action;
  }

  /** Runs work until the running operation is in a phase, and then starts new processes. */
  void dieIn(Operation.Phase phase, Runnable work) {
    rig.store.afterPut =
        put -> {
          if (Rig.isCommit(put.item())
              && rig.status().at("/operation/phase").asText().equalsIgnoreCase(phase.name())) {
            throw new ScriptedStore.Death();
          }
        };
    assertThatThrownBy(work::run).isInstanceOf(ScriptedStore.Death.class);
    rig.store.afterPut = put -> {};
    rig.restart();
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
