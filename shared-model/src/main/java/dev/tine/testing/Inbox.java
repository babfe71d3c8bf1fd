package dev.tine.testing;

import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.ingest.Replays;
import dev.tine.internal.operate.Backlog;
import dev.tine.internal.operate.Ledger;
import dev.tine.internal.sim.Contents;
import dev.tine.internal.store.Bytes;
import dev.tine.testing.Truth.Sent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The records that have been sent and do not count yet: those in sources, and dead letters. */
final class Inbox<R> implements Backlog {
  private static final Duration REMEMBERED = Duration.ofDays(15);

  private final Invoker invoker;
  private final Truth<R> truth;
  private final Function<R, String> streams;
  private final Map<Route, List<Waiting<R>>> sources = new EnumMap<>(Route.class);
  private final Map<String, Sent<R>> letters = new LinkedHashMap<>();
  private long sequence;

  enum Route {
    HTTP,
    QUEUE,
    BUSY_SHARD,
    /** Few records come this way, so it may never have been read. */
    QUIET_SHARD
  }

  private record Waiting<R>(Sent<R> sent, Identity identity) {}

  /** Takes the stream of each record in the running release. */
  Inbox(Invoker invoker, Truth<R> truth, Function<R, String> streams) {
    this.invoker = invoker;
    this.truth = truth;
    this.streams = streams;
  }

  void put(Route route, Sent<R> sent) {
    String number = Long.toString(++sequence);
    Identity identity =
        switch (route) {
          case HTTP ->
              new Identity.InRequest(
                  new Identity.Request(streams.apply(sent.record()), number, true, "body"), 0);
          case QUEUE ->
              new Identity.InQueue("queue", number, sent.arrived().toEpochMilli(), REMEMBERED);
          case BUSY_SHARD, QUIET_SHARD -> new Identity.InLog("log", route.name(), number, 0);
        };
    sources.computeIfAbsent(route, same -> new ArrayList<>()).add(new Waiting<>(sent, identity));
  }

  /** Has ingest take all that waits in every source. */
  void drain() {
    List.copyOf(sources.keySet()).forEach(this::drain);
  }

  void drain(Route route) {
    List<Waiting<R>> waiting = sources.getOrDefault(route, new ArrayList<>());
    while (!waiting.isEmpty()) {
      String stream = streamOf(waiting.get(0));
      List<Waiting<R>> batch =
          waiting.stream()
              .limit(route == Route.HTTP ? 1 : 10)
              .takeWhile(one -> streamOf(one).equals(stream))
              .toList();
      List<Message> messages =
          batch.stream()
              .map(
                  one ->
                      new Message(
                          one.identity(),
                          one.sent().arrived().toEpochMilli(),
                          Bytes.of(one.sent().text())))
              .toList();
      requireDone(
          invoker.untilAnswered(
              (ingestor, deadline) -> ingestor.ingest(stream, messages, deadline)));
      waiting.subList(0, batch.size()).clear();
      settle(batch.stream().map(Waiting::sent).toList());
    }
  }

  /** Replays every dead letter, and discards those that fail again. */
  void resolveLetters() {
    for (Map.Entry<String, Sent<R>> letter : new LinkedHashMap<>(letters).entrySet()) {
      List<String> id = List.of(letter.getKey());
      invoker.log().accept("replay " + letter.getValue().text());
      requireDone(
          invoker.untilAnswered(
              (ingestor, deadline) -> new Replays(ingestor).replay(id, deadline)));
      letters.remove(letter.getKey());
      settle(List.of(letter.getValue()));
    }
    for (String id : letters.keySet()) {
      invoker.untilAnswered(
          (ingestor, deadline) -> new Replays(ingestor).discard(List.of(id), deadline));
    }
    letters.clear();
  }

  /** Forgets the dead letters that an erase has deleted. */
  void erased() {
    letters.keySet().retainAll(pending().stream().map(Contents.Letter::id).toList());
  }

  @Override
  public List<String> waiting(long arrivedBy, Ledger ledger) {
    return waiting().stream()
        .filter(sent -> sent.arrived().toEpochMilli() <= arrivedBy)
        .map(sent -> "A source still has the record that arrived at %s.".formatted(sent.arrived()))
        .toList();
  }

  /** The records that wait in a source. */
  List<Sent<R>> waiting() {
    return sources.values().stream().flatMap(List::stream).map(Waiting::sent).toList();
  }

  List<Sent<R>> deadLetters() {
    return List.copyOf(letters.values());
  }

  private void settle(List<Sent<R>> batch) {
    List<Contents.Letter> made = new ArrayList<>(pending());
    made.removeIf(letter -> letters.containsKey(letter.id()));
    for (Sent<R> sent : batch) {
      Optional<Contents.Letter> letter =
          made.stream().filter(one -> one.data().toString().equals(sent.text())).findFirst();
      letter.ifPresent(
          one -> {
            made.remove(one);
            letters.put(one.id(), sent);
            invoker.log().accept("  dead letter %s: %s".formatted(sent.id(), one.cause()));
          });
      truth.take(
          sent,
          invoker.stack().plan().stream(streams.apply(sent.record())),
          letter.map(Contents.Letter::cause));
    }
  }

  private List<Contents.Letter> pending() {
    return invoker.stack().contents().deadLetters();
  }

  private String streamOf(Waiting<R> waiting) {
    return streams.apply(waiting.sent().record());
  }

  private static void requireDone(Outcome outcome) {
    if (outcome.stopped() != null || !outcome.troubles().isEmpty()) {
      throw new AssertionError("Ingest has stopped: " + outcome);
    }
  }
}
