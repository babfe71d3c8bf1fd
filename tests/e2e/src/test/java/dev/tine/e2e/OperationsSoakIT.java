package dev.tine.e2e;

import static dev.tine.e2e.RunningStack.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import dev.tine.definition.internal.Variables;
import dev.tine.e2e.iam.RequestAudit;
import dev.tine.emulators.internal.Directories;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.local.internal.runtime.App;
import dev.tine.local.internal.stack.Backend;
import dev.tine.local.internal.stack.Stack;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Cancels, rebuilds, closes and erases on the packaged billing example, under SIGKILL, while two
 * senders and a reader go on. The property {@code tine.rounds} makes it longer.
 */
@Tag("server")
@ResourceLock("a large server")
class OperationsSoakIT {
  private static final int ROUNDS = Integer.getInteger("tine.rounds", 1);
  private static final List<String> CUSTOMERS = List.of("a", "b", "c");
  private static final LocalDate START = LocalDate.parse("2020-01-01");
  private static final long QUOTA = 500;

  /** Its periods move before each rebuild. It has no traffic, and no close reaches its events. */
  private static final String MOVER = "mover";

  private final Collection<String> sent = new ConcurrentLinkedQueue<>();
  private final Set<String> cancelled = new HashSet<>();
  private final Set<JsonNode> closed = ConcurrentHashMap.newKeySet();
  private final ReadWriteLock traffic = new ReentrantReadWriteLock(true);
  private volatile boolean over;
  private Api api;

  @Test
  void operationsThatAreKilledAndResumedKeepTheirPromises() throws Exception {
    App app = App.read(Tine.CHECKOUT.resolve("examples/billing"));
    Directories.delete(Path.of(System.getenv(Variables.REQUEST_LOG)));
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Stack stack =
        Stack.start(
            app, new Stack.Options(new Backend.Memory(), 0, 1, 3, 1, List.of()), notice -> {})) {
      stack.startEveryCopy();
      api = new Api(stack.front().url(), null);
      OperationKiller killer = new OperationKiller(stack, api, traffic.writeLock());
      prepare();
      List<Future<Void>> others =
          Stream.<Runnable>of(this::feed, this::feed, this::read)
              .map(step -> threads.submit(repeated(step)))
              .toList();
      for (int round = 1; round <= ROUNDS; round++) {
        operate(killer, round);
      }
      over = true;
      for (Future<Void> other : others) {
        other.get();
      }

      // This close issues the late events, which the states have taken all along.
      killer.finish("/close?before=" + START.plusMonths(ROUNDS) + "T00:00:00Z");
      read();
      auditTotalsAndHistory();
      auditOutbox(LocalServices.of(api.get("/local/stack")));
      assertThat(killer.deaths().stream().map(death -> death.split(" ", -1)[0]))
          .contains("cancel", "rebuild", "close", "erase");
      new RequestAudit(System.getenv(Variables.REQUEST_LOG)).checkSome();
      System.out.println(sent.size() + " events; requests killed: " + killer.deaths());
    } finally {
      over = true;
      threads.shutdown();
    }
  }

  private void prepare() {
    send(
        "customers",
        Stream.concat(CUSTOMERS.stream(), Stream.of(MOVER))
            .map(id -> BillingRecords.customer(id, 1, QUOTA))
            .toList());
    for (String model : List.of("x", "y", "z")) {
      send("events", List.of(BillingRecords.tokens(MOVER, "2025-06-20T00:00:00Z", model, 1)));
    }
    // However short the run, one key meets its quota.
    String large = BillingRecords.tokens("b", START.plusDays(9) + "T00:00:00Z", "m0", QUOTA);
    send("events", List.of(large));
    sent.add(large);
    for (int i = 0; i < 5; i++) {
      feed();
    }
  }

  private void operate(OperationKiller killer, int round) throws InterruptedException {
    // A cancel has no phases to die in, and the stack's sweep may run into its trap.
    int deaths = killer.deaths().size();
    while (killer.deaths().size() == deaths) {
      JsonNode event =
          list("/events?subject=a").stream()
              .filter(one -> !one.get("cancelled").asBoolean())
              .findFirst()
              .orElseThrow();
      killer.finish("/cancel?ref=" + event.get("ref").asText());
      cancelled.add(event.get("record").asText());
    }

    String before = START.plusMonths(round) + "T00:00:00Z";
    killer.finish("/close?before=" + before);
    list("/state/tokens/export").stream()
        .filter(row -> row.has("closed"))
        .forEach(row -> closed.add(row.get("key")));
    assertThat(api.get("/status").get("closedBefore").asText()).isEqualTo(before);

    int anchorDay = 1 + round % 2;
    send("customers", List.of(BillingRecords.backdated(MOVER, anchorDay, QUOTA)));
    killer.finish("/rebuild/tokens");
    assertThat(rowsOf(MOVER))
        .allMatch(row -> row.at("/key/1").asText().equals("2025-06-0" + anchorDay));

    String gone = "gone" + round;
    send("customers", List.of(BillingRecords.customer(gone, 1, 1)));
    send(
        "events",
        Stream.of("x", "y", "z")
            .map(model -> BillingRecords.tokens(gone, "2025-06-20T00:00:00Z", model, 1))
            .toList());
    killer.finish("/erase?subject=" + gone);
  }

  private Callable<Void> repeated(Runnable step) {
    return () -> {
      while (!over) {
        step.run();
        Thread.sleep(400);
      }
      return null;
    };
  }

  /** Events fall in months that are closed, that are being closed, and that stay open. */
  private void feed() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    List<String> events = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      events.add(
          BillingRecords.tokens(
              CUSTOMERS.get(random.nextInt(CUSTOMERS.size())),
              START.plusMonths(random.nextInt(ROUNDS + 2)).plusDays(9) + "T00:00:00Z",
              "m" + random.nextInt(2),
              1 + random.nextInt(20)));
    }
    send("events", events);
    sent.addAll(events);
  }

  private void send(String stream, List<String> records) {
    traffic.readLock().lock();
    try {
      api.send(stream, records, UUID.randomUUID().toString(), Ingestor.Elsewhere.NOTHING);
    } finally {
      traffic.readLock().unlock();
    }
  }

  /** A closed window stays closed, and the mover's keys are all of one generation. */
  private void read() {
    Set<JsonNode> known = Set.copyOf(closed);
    assertThat(CUSTOMERS.stream().flatMap(customer -> rowsOf(customer).stream()))
        .filteredOn(row -> known.contains(row.get("key")))
        .allMatch(row -> row.has("closed"));
    List<JsonNode> moved = rowsOf(MOVER);
    assertThat(moved).map(row -> row.get("value").asLong()).containsExactly(1L, 1L, 1L);
    assertThat(moved.stream().map(row -> row.at("/key/1")).distinct()).hasSize(1);
  }

  private void auditTotalsAndHistory() {
    Map<String, Long> due =
        sent.stream()
            .filter(event -> !cancelled.contains(event))
            .map(event -> json(event))
            .collect(
                Collectors.toMap(
                    event -> event.get("subject").asText(),
                    event -> event.at("/data/tokens").asLong(),
                    Long::sum));
    due.put(MOVER, 3L);
    for (String state : List.of("tokens", "used", "hours")) {
      Map<String, Long> counted = new HashMap<>();
      list("/state/" + state + "/export")
          .forEach(
              row ->
                  counted.merge(row.at("/key/0").asText(), row.get("value").asLong(), Long::sum));
      assertThat(counted).as(state).isEqualTo(due);
    }
    List<JsonNode> history =
        CUSTOMERS.stream().flatMap(id -> list("/events?subject=" + id).stream()).toList();
    assertThat(history.stream().map(event -> event.get("record").asText()).sorted().toList())
        .isEqualTo(sent.stream().sorted().toList());
    assertThat(history)
        .filteredOn(event -> event.get("cancelled").asBoolean())
        .map(event -> event.get("record").asText())
        .containsExactlyInAnyOrderElementsOf(cancelled);
    for (int round = 1; round <= ROUNDS; round++) {
      assertThat(list("/events?subject=gone" + round)).isEmpty();
    }
    assertThat(api.get("/status").get("deadLetters").asInt()).isZero();
  }

  /** No batch comes any more, so only the sweep can finish what the dead have left. */
  private void auditOutbox(LocalServices services) throws InterruptedException, IOException {
    Set<JsonNode> crossed =
        list("/state/used/export").stream()
            .filter(row -> row.get("value").asLong() >= QUOTA * 4 / 5)
            .map(row -> row.get("key"))
            .collect(Collectors.toSet());
    Instant deadline = Instant.now().plus(Tine.PATIENCE);
    List<JsonNode> entries = list("/outbox");
    while (!(entries.stream().allMatch(entry -> entry.get("delivered").asBoolean())
        && valuesOf("quota", entries).keySet().containsAll(crossed))) {
      assertThat(Instant.now())
          .as("%s has each of %s, delivered", entries, crossed)
          .isBefore(deadline);
      Thread.sleep(200);
      entries = list("/outbox");
    }

    assertThat(crossed).isNotEmpty();
    assertThat(valuesOf("quota", entries).values()).allMatch(total -> total >= QUOTA * 4 / 5);
    assertThat(valuesOf("invoice", entries))
        .isNotEmpty()
        .isEqualTo(
            list("/state/tokens/export").stream()
                .filter(row -> row.has("closed"))
                .collect(
                    Collectors.toMap(row -> row.get("key"), row -> row.get("value").asLong())));
    assertThat(entries.toString()).doesNotContain("gone");
    assertThat(services.takeMessages())
        .map(message -> message.get("id"))
        .containsAll(entries.stream().map(entry -> entry.get("id")).toList());
  }

  /** The sum of each key's entries of a name. */
  private static Map<JsonNode, Long> valuesOf(String name, List<JsonNode> entries) {
    return entries.stream()
        .filter(entry -> entry.get("name").asText().equals(name))
        .collect(
            Collectors.toMap(
                entry -> entry.get("key"), entry -> entry.get("value").asLong(), Long::sum));
  }

  private List<JsonNode> rowsOf(String customer) {
    return list("/state/tokens/range?prefix=" + customer);
  }

  private List<JsonNode> list(String target) {
    return api.pages(target).flatMap(JsonNode::valueStream).toList();
  }
}
