package dev.tine;

import static dev.tine.Aggregators.chain;
import static dev.tine.Aggregators.combiner;
import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.latest;
import static dev.tine.Aggregators.reducer;
import static dev.tine.Aggregators.sum;
import static dev.tine.Aggregators.versions;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.json.Json;
import dev.tine.testing.Laws;
import dev.tine.testing.LocalDriver;
import dev.tine.testing.ManualClock;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/api.md. */
class ApiPageTest {
  private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

  record Request(String id, String site, String path, int status, long bytes, Instant time) {}

  record Page(String site, String path) {}

  record Owner(String site, String team, Instant since) {}

  record Rate(String site, long cents, Optional<Instant> since) {}

  record Traffic(long requests, long bytes) {}

  record Contract(String site, String zone, int day) {}

  record Priced(Request request, Contract contract) {}

  record Span(String site, Instant from, Instant to) {}

  record Listing(String site, Optional<String> cursor) {}

  record HitV1(String path) {}

  record Hit(String path, int status) {}

  private final List<Request> samples =
      List.of(
          new Request("1", "shop", "/", 200, 10, NOON),
          new Request("2", "shop", "/cart", 500, 20, NOON.plusSeconds(30)),
          new Request("3", "shop", "/cart", 503, 30, NOON.plusSeconds(60)),
          new Request("4", "blog", "/", 404, 40, NOON.plusSeconds(90)));
  private final List<String> lines = samples.stream().map(Json::write).toList();

  @Test
  void countsErrors() {
    Topology topology = new Topology("traffic");
    Stream<Request> requests = topology.newStream("requests", Decoders.json(Request.class));
    State<String, Long> errors =
        requests
            .filter(request -> request.status() >= 500)
            .groupBy(Request::site)
            .persistentAggregate("errors", count());
    topology.newDrpcStream("errors").stateQuery(errors).filterNull().aggregate(sum());

    LocalDriver driver = fed(topology);
    assertThat(driver.drpc("errors", "shop")).isEqualTo("[[2]]");
    assertThat(driver.drpc("errors", "blog")).isEqualTo("[[0]]");
  }

  @Test
  void servesItsOwnRoutes() {
    Topology topology = new Topology("traffic");
    Source<Request> hits = topology.newStream("requests", Decoders.json(Request.class));
    State<Page, Long> views =
        hits.groupBy(hit -> new Page(hit.site(), hit.path()), Page.class)
            .persistentAggregate("views", count());
    topology.newReadRoute(
        "GET /sites/{site}?path",
        (request, stored) -> {
          Page page = new Page(request.path("site"), request.parameter("path").orElse("/"));
          return RouteReply.json(stored.state(views).get(page));
        });
    topology.newWriteRoute(
        "POST /hits",
        (request, writes) -> RouteReply.json(writes.send(hits, writes.records(hits)).applied()));

    LocalDriver driver = new LocalDriver(topology);
    assertThat(driver.request("POST /hits", Map.of(), String.join("\n", lines)).body())
        .isEqualTo("4");
    assertThat(driver.request("GET /sites/shop?path=/cart").body()).isEqualTo("2");
  }

  @Test
  void dropsCopiesOfAnEvent() {
    Topology topology = new Topology("traffic");
    Stream<Request> requests =
        topology
            .newStream("requests", Decoders.json(Request.class))
            .unwrap(Envelopes.eventBridge())
            .dedupeBy(Request::id);
    State<String, Long> total = requests.persistentAggregate("total", count());

    LocalDriver driver = new LocalDriver(topology);
    String event = "{\"detail-type\":\"request\",\"detail\":" + lines.get(0) + "}";
    driver.feed("requests", event);
    driver.feed("requests", event);
    assertThat(driver.state(total)).isEqualTo(Map.of(State.GLOBAL, 1L));
    assertThat(driver.deadLetters()).isEmpty();
  }

  @Test
  void dropsCopiesBySubjectAndTime() {
    Topology topology = new Topology("traffic");
    Stream<Request> requests =
        topology
            .newStream("requests", Decoders.json(Request.class))
            .dedupeBy(Request::id, Duration.ofDays(30))
            .idsBySubject(Request::site, Request::time);
    State<String, Long> total = requests.persistentAggregate("total", count());

    LocalDriver driver = new LocalDriver(topology);
    driver.feed("requests", lines.get(0));
    driver.feed("requests", lines.get(0));
    assertThat(driver.state(total)).isEqualTo(Map.of(State.GLOBAL, 1L));
  }

  @Test
  void matchesAcrossSourcesThroughAState() {
    Topology topology = new Topology("traffic");
    Stream<Request> requests = requestsOf(topology);
    State<String, String> owners =
        topology
            .newStream("owners", Decoders.json(Owner.class))
            .groupBy(Owner::site)
            .persistentAggregate("owners", latest(Owner::since, Owner::team, Codecs.text()));
    requests
        .lookup(owners, Request::site, (request, team) -> team == null ? "nobody" : team)
        .groupBy(team -> team)
        .persistentAggregate("requests-by-team", count());

    LocalDriver driver = new LocalDriver(topology);
    driver.feed("owners", Json.write(new Owner("shop", "sales", NOON)));
    driver.feed("requests", lines);
    assertThat(driver.state("requests-by-team")).isEqualTo(Map.of("sales", 3L, "nobody", 1L));
  }

  record Raise(String site, long cents, Optional<Instant> since) {}

  @Test
  void aBackdatedChangeReachesTheLaterVersionsAndNoEarlierTime() {
    Topology topology = new Topology("traffic");
    State<String, Versions<Long>> rates =
        topology
            .newStream("raises", Decoders.json(Raise.class))
            .groupBy(Raise::site)
            .persistentAggregate(
                "rates",
                versions(Raise::since, Raise::cents, Codecs.longs(), first -> 100L, Long::sum));

    LocalDriver driver = new LocalDriver(topology);
    driver.feed(
        "raises",
        Json.write(new Raise("shop", 10, Optional.of(NOON.plusSeconds(60)))),
        Json.write(new Raise("shop", 1, Optional.of(NOON))));
    assertThat(List.of(NOON.minusSeconds(1), NOON, NOON.plusSeconds(60)))
        .map(driver.state(rates).get("shop")::at)
        .containsExactly(100L, 101L, 111L);
  }

  @Test
  void pricesEachRequestAsOfItsOwnTime() {
    Topology topology = new Topology("traffic");
    Stream<Request> requests = requestsOf(topology);
    State<String, Versions<Long>> rates =
        topology
            .newStream("rates", Decoders.json(Rate.class))
            .groupBy(Rate::site)
            .persistentAggregate("rates", versions(Rate::since, Rate::cents, Codecs.longs()));
    requests
        .lookup(rates, Request::site, Request::time, (request, cents) -> cents == null ? 0L : cents)
        .persistentAggregate("cents", sum());

    LocalDriver driver = new LocalDriver(topology);
    driver.feed(
        "rates",
        Json.write(new Rate("shop", 1, Optional.empty())),
        Json.write(new Rate("shop", 10, Optional.of(NOON.plusSeconds(60)))));
    driver.feed("requests", lines);
    assertThat(driver.state("cents").values()).containsExactly(12L);
  }

  @Test
  void keepsChainedAndUpdatedStatesAndOneInCells() {
    Topology topology = new Topology("traffic");
    Stream<Request> requests = requestsOf(topology);
    requests
        .groupBy(Request::site)
        .persistentAggregate("traffic", chain(count(), sum(Request::bytes), Traffic::new));
    requests.groupBy(Request::path).persistentAggregate("hits", count(), Storage.opaque());
    requests.partitionPersist(
        "failing-since",
        String.class,
        Codecs.instants(),
        (state, batch) -> {
          for (Request request : batch) {
            if (request.status() < 500) {
              state.remove(request.site());
            } else if (state.get(request.site()) == null) {
              state.put(request.site(), request.time());
            }
          }
        });

    LocalDriver driver = fed(topology);
    assertThat(driver.state("traffic"))
        .isEqualTo(Map.of("shop", new Traffic(3, 60), "blog", new Traffic(1, 40)));
    assertThat(driver.state("hits")).isEqualTo(Map.of("/", 2L, "/cart", 2L));
    assertThat(driver.state("failing-since")).isEqualTo(Map.of("shop", NOON.plusSeconds(30)));
  }

  @Test
  void ownAggregatorsKeepTheLaws() {
    CombinerAggregator<Request, Long, Long> classesSeen =
        combiner(
            "status-classes",
            Codecs.longs(),
            request -> 1L << (request.status() / 100),
            (left, right) -> left | right,
            () -> 0L);
    ReducerAggregator<Request, Long> errorsInARow =
        reducer(
            "errors-in-a-row",
            Codecs.longs(),
            () -> 0L,
            (run, request) -> request.status() >= 500 ? run + 1 : 0);

    Laws.checkCombiner(classesSeen, samples);
    Laws.checkReducer(errorsInARow, samples);
    Laws.checkCodec(Codecs.json(Request.class), samples);

    Topology topology = new Topology("traffic");
    GroupedStream<String, Request> sites = requestsOf(topology).groupBy(Request::site);
    sites.persistentAggregate("classes", classesSeen);
    sites.persistentAggregate("run", errorsInARow);
    LocalDriver driver = fed(topology);
    assertThat(driver.state("classes")).isEqualTo(Map.of("shop", 0b100100L, "blog", 0b10000L));
    assertThat(driver.state("run")).isEqualTo(Map.of("shop", 2L, "blog", 0L));
  }

  @Test
  void readsCompositeKeysAndWindowsAsRanges() {
    Topology topology = new Topology("traffic");
    Stream<Request> requests = requestsOf(topology);
    State<Page, Long> views =
        requests
            .groupBy(request -> new Page(request.site(), request.path()), Page.class)
            .persistentAggregate("views", count());
    topology
        .newDrpcStream("popular")
        .stateQuery(views, (state, site) -> state.top(3, Long::compare, site))
        .map(page -> List.of(page.key().path(), page.value()));
    Windows minutes =
        Windows.tumbling(Duration.ofMinutes(1))
            .allowedLateness(Duration.ofHours(1))
            .retention(Duration.ofDays(7));
    State<Windowed<String>, Long> perMinute =
        requests
            .groupBy(Request::site)
            .window(minutes, Request::time)
            .persistentAggregate("per-minute", count());
    topology
        .newDrpcStream("minutes")
        .stateQuery(perMinute, (state, site) -> state.range(site))
        .map(minute -> List.of(minute.key().window().name(), minute.value()));
    topology
        .newDrpcStream("between", Span.class)
        .stateQuery(
            perMinute,
            (state, span) -> state.select(span.site()).from(span.from()).to(span.to()).list())
        .map(Keyed::value)
        .aggregate(sum());
    topology
        .newDrpcStream("pages", Listing.class)
        .stateQuery(
            views,
            (state, ask) -> List.of(state.select(ask.site()).page(1, ask.cursor().orElse(null))));

    LocalDriver driver = fed(topology);
    assertThat(driver.drpc("between", "shop 2026-03-01T12:00:01Z 2026-03-02T00:00:00Z"))
        .isEqualTo("[[1]]");
    String first = driver.drpc("pages", "shop");
    String cursor = first.replaceFirst(".*,\"(.+)\"]]", "$1");
    assertThat(first).contains("\"path\":\"/\"").doesNotContain("/cart");
    assertThat(driver.drpc("pages", "shop " + cursor)).contains("/cart");
    assertThat(driver.drpc("popular", "shop")).isEqualTo("[[\"/cart\",2],[\"/\",1]]");
    assertThat(driver.drpc("minutes", "shop"))
        .isEqualTo("[[\"2026-03-01T12:00:00Z\",2],[\"2026-03-01T12:01:00Z\",1]]");
  }

  @Test
  void countsInEachSitesOwnPeriods() {
    Topology topology = new Topology("traffic");
    Stream<Request> requests = requestsOf(topology);
    State<String, Contract> contracts =
        topology
            .newStream("contracts", Decoders.json(Contract.class))
            .groupBy(Contract::site)
            .persistentAggregate(
                "contracts", latest(c -> NOON, c -> c, Codecs.json(Contract.class)));
    State<Windowed<String>, Long> billed =
        requests
            .lookup(contracts, Request::site, Priced::new)
            .groupBy(priced -> priced.request().site())
            .window(
                priced ->
                    Windows.months(ZoneId.of(priced.contract().zone()), priced.contract().day()),
                priced -> priced.request().time())
            .persistentAggregate("billed", count());

    LocalDriver driver = new LocalDriver(topology);
    driver.feed(
        "contracts",
        Json.write(
            List.of(new Contract("shop", "UTC", 31), new Contract("blog", "Pacific/Auckland", 2))));
    driver.feed("requests", lines);
    assertThat(driver.state(billed).entrySet())
        .map(e -> e.getKey().key() + " " + e.getKey().window().name() + " " + e.getValue())
        .containsExactlyInAnyOrder("shop 2026-02-28 3", "blog 2026-03-02 1");
  }

  @Test
  void readsAGaugeAndRanksAllKeysOfAWindow() {
    Topology topology = new Topology("traffic");
    Stream<Request> requests = requestsOf(topology);
    Gauge<String> size =
        requests
            .groupBy(Request::site)
            .persistentGauge("size", Request::time, request -> BigDecimal.valueOf(request.bytes()));
    topology
        .newDrpcStream("byte-minutes", Span.class)
        .stateQuery(size, (gauge, span) -> List.of(gauge.over(span.site(), span.from(), span.to())))
        .map(level -> level.sum(Duration.ofMinutes(1), 2));
    State<Windowed<String>, Long> daily =
        requests
            .groupBy(Request::site)
            .window(Windows.days(ZoneOffset.UTC), Request::time)
            .persistentAggregate("daily", count());
    topology
        .newDrpcStream("busiest")
        .stateQuery(daily, (state, day) -> state.select().inWindow(day).top(10, Long::compare))
        .map(site -> List.of(site.key().key(), site.value()));

    LocalDriver driver = fed(topology);
    assertThat(driver.drpc("byte-minutes", "shop 2026-03-01T12:00:00Z 2026-03-01T12:02:00Z"))
        .isEqualTo("[[\"45\"]]");
    assertThat(driver.drpc("busiest", "2026-03-01")).isEqualTo("[[\"shop\",3],[\"blog\",1]]");
  }

  @Test
  void upgradesAStoredRecord() {
    Codec<Hit> codec =
        Codecs.json(Hit.class)
            .upgradedFrom(Codecs.json(HitV1.class), old -> new Hit(old.path(), 0));

    byte[] stored = Codecs.json(HitV1.class).encode(new HitV1("/cart"));
    assertThat(codec.earlierVersions().get(0).decode(stored)).isEqualTo(new Hit("/cart", 0));
  }

  private static Stream<Request> requestsOf(Topology topology) {
    return topology.newStream("requests", Decoders.json(Request.class));
  }

  private LocalDriver fed(Topology topology) {
    LocalDriver driver = new LocalDriver(topology, new ManualClock(NOON.plusSeconds(100)));
    driver.feed("requests", lines);
    return driver;
  }
}
