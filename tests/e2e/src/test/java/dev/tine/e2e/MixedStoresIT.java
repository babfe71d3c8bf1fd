package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.emulators.internal.servers.StoreServer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** One topology with a state in each kind of store, every one of which counts the same words. */
@Tag("server")
@ResourceLock("a large server")
class MixedStoresIT {
  private static final List<String> WORDS = IntStream.range(0, 20).mapToObj(i -> "w" + i).toList();
  private static final List<String> LINE = List.of(String.join(" ", WORDS));
  private static final int WRITERS = 2;

  private final AtomicLong sent = new AtomicLong();
  private final Set<Long> seen = ConcurrentHashMap.newKeySet();
  private volatile boolean over;

  @Test
  void everyReadSeesWholeTxidsAcrossAllStoresThroughKillsAndCorrections() throws IOException {
    String[] stores =
        StoreServer.KINDS.stream()
            .map(kind -> "--store=" + kind + "=" + kind)
            .toArray(String[]::new);
    try (RunningStack stack = new RunningStack(Tine.CHECKOUT.resolve("tests/mixed"), stores)) {
      Mishaps mishaps = new Mishaps(stack);
      List<CompletableFuture<Void>> clients = new ArrayList<>();
      clients.add(repeat(() -> seen.add(count(stack))));
      for (int i = 0; i < WRITERS; i++) {
        clients.add(
            repeat(
                () -> {
                  sent.incrementAndGet();
                  mishaps.send(LINE);
                }));
      }
      try {
        awaitNewCounts(clients);
        mishaps.killFunctions();
        for (String kind : List.of("s3", "hdfs", "cassandra")) {
          awaitNewCounts(clients);
          mishaps.killServer(kind);
        }
        awaitNewCounts(clients);
      } finally {
        over = true;
      }
      clients.forEach(Tine::await);

      assertThat(count(stack)).isEqualTo(sent.get());

      correct(stack, mishaps);
      assertThat(count(stack)).isEqualTo(sent.get());
    }
  }

  /** Cancels, erases and rebuilds in every store, and refills a Memcached that was lost. */
  private static void correct(RunningStack stack, Mishaps mishaps) throws IOException {
    mishaps.send(List.of("typo", "typo", "gone", "gone"));
    String ref = RunningStack.json(stack.get("/events?subject=typo")).at("/items/0/ref").asText();

    stack.tine("cancel", ref).success();
    assertThat(stack.tine("erase", "gone").success()).contains("until they are rebuilt: memcached");
    assertThat(stack.post("/drpc/counts", "typo gone").body())
        .isEqualTo("[[\"typo 1 1 1 1 1\"],[\"gone 0 0 2 0 0\"]]");

    mishaps.killServer("memcached");
    assertThat(Mishaps.onceWell(() -> stack.post("/drpc/counts", "typo")).body())
        .contains("has lost the state");
    for (String state : List.of("memcached", "cassandra", "hdfs", "s3")) {
      stack.tine("rebuild", state).success();
    }
    mishaps.send(List.of("typo"));
    assertThat(stack.post("/drpc/counts", "typo gone").body())
        .isEqualTo("[[\"typo 2 2 2 2 2\"],[\"gone 0 0 0 0 0\"]]");
  }

  /** Each record has every word, so all words have one count in all states, or the read is torn. */
  private long count(RunningStack stack) {
    long before = seen.stream().max(Long::compare).orElse(0L);
    JsonNode reply =
        RunningStack.json(Mishaps.onceWell(() -> stack.post("/drpc/counts", LINE.get(0))));
    List<String> counts =
        reply
            .valueStream()
            .flatMap(row -> Arrays.stream(row.get(0).asText().split(" ", -1)).skip(1))
            .toList();
    assertThat(counts).as("%s", reply).hasSize(5 * WORDS.size()).containsOnly(counts.get(0));
    long count = Long.parseLong(counts.get(0));
    assertThat(count).isBetween(before, sent.get());
    return count;
  }

  /** Waits until the reader has seen the count go up several times more, or a client has failed. */
  private void awaitNewCounts(List<CompletableFuture<Void>> clients) {
    Instant deadline = Instant.now().plus(Tine.PATIENCE);
    for (int wanted = seen.size() + 8; seen.size() < wanted; ) {
      clients.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
      assertThat(Instant.now()).as("the count stands still").isBefore(deadline);
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }

  private CompletableFuture<Void> repeat(Runnable step) {
    return CompletableFuture.runAsync(
        () -> {
          while (!over) {
            step.run();
          }
        },
        task -> new Thread(task).start());
  }
}
