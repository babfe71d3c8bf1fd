package dev.tine.e2e;

import static dev.tine.e2e.RunningStack.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.TineClient;
import dev.tine.emulators.internal.AwsJson;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The metering example, and the dead-letter commands on its events. */
@Shares("metering")
class MeteringIT {
  private final RunningStack stack;

  private final String customer = Words.unused();
  private final String meter = Words.unused();

  MeteringIT(RunningStack stack) {
    this.stack = stack;
  }

  @AfterEach
  void leaveNoDeadLetters() throws IOException {
    if (pending() > 0) {
      stack.tine("dead-letters", "discard", "--all").success();
    }
  }

  private static String event(
      String customer, String meter, String quantity, String user, Instant time) {
    return """
        {"id":"%s","customer":"%s","meter":"%s","quantity":%s,"user":"%s","time":"%s"}"""
        .formatted(UUID.randomUUID(), customer, meter, quantity, user, time);
  }

  private String event(String quantity) {
    return event(customer, meter, quantity, "u", Instant.parse("2026-03-15T00:00:00Z"));
  }

  private String drpc(String function, String args) {
    return json(stack.post("/drpc/" + function, args)).toString();
  }

  private BigDecimal billed() {
    return new BigDecimal(json(drpc("invoice", customer + " 2026-03")).requiredAt("/0/1").asText());
  }

  private int pending() {
    return json(stack.get("/status")).path("deadLetters").asInt();
  }

  @Test
  void theSampleGivesTheRepliesThatItsReadmeShows() throws IOException {
    Path example = Tine.CHECKOUT.resolve("examples/metering");
    for (String via : List.of("kinesis", "sqs")) {
      stack
          .tine("send", "usage", example.resolve("sample/usage.jsonl").toString(), "--via", via)
          .success();
    }

    List<MatchResult> rows =
        Pattern.compile("\\| `(\\w+)` \\| `(.+?)` \\| `(.+?)`")
            .matcher(Files.readString(example.resolve("README.md")))
            .results()
            .toList();
    assertThat(rows)
        .hasSize(4)
        .allSatisfy(row -> assertThat(drpc(row.group(1), row.group(2))).isEqualTo(row.group(3)));
    assertThat(stack.tine("query", "invoice", "Café Zoë 2026-03").success())
        .isEqualTo("[[\"api\",\"0.05\"]]");
    assertThat(stack.tine("inspect", "totals", "acme", "2026-03", "api").success())
        .contains("= 0.3 as of txid ");
    assertThat(stack.tine("export", "totals").success())
        .startsWith("customer,window,meter,value\n")
        .contains("acme,2026-03,storage,12");
    assertThat(pending()).isZero();
  }

  @Test
  void eventsThatRaceThroughKinesisAndSqsAreBilledOnce(@TempDir Path directory) throws IOException {
    Random random = new Random(5);
    List<String> events = new ArrayList<>();
    Map<String, BigDecimal> sums = new HashMap<>();
    Map<String, Set<String>> users = new HashMap<>();
    for (int i = 0; i < 600; i++) {
      String who = customer + random.nextInt(4);
      String user = "u" + random.nextInt(60);
      BigDecimal quantity = BigDecimal.valueOf(random.nextInt(-2_000, 100_000), random.nextInt(7));
      Instant time = Instant.parse("2026-02-27T00:00:00Z").plusSeconds(random.nextInt(4 * 86_400));
      events.add(event(who, meter, quantity.toPlainString(), user, time));
      String bill = who + " " + YearMonth.from(time.atZone(ZoneOffset.UTC));
      sums.merge(bill, quantity, BigDecimal::add);
      users.computeIfAbsent(bill, key -> new HashSet<>()).add(user);
    }

    List<Tine> senders = new ArrayList<>();
    for (String via : List.of("kinesis", "sqs")) {
      Collections.shuffle(events, random);
      Path file = Files.write(directory.resolve(via), events);
      senders.add(Tine.start(stack.command("send", "usage", file.toString(), "--via", via)));
    }

    assertThat(senders)
        .allSatisfy(s -> assertThat(s.awaitExit().success()).isEqualTo("Committed 600 lines."));
    assertThat(sums)
        .hasSize(8)
        .allSatisfy(
            (bill, sum) -> {
              assertThat(new BigDecimal(json(drpc("invoice", bill)).at("/0/1").asText()))
                  .isEqualByComparingTo(sum);
              assertThat(drpc("seats", bill)).isEqualTo("[[" + users.get(bill).size() + "]]");
            });
    String largest =
        sums.keySet().stream()
            .filter(bill -> bill.endsWith("2026-03"))
            .max(Comparator.comparing(sums::get))
            .orElseThrow();
    assertThat(json(drpc("top", meter + " 2026-03 1")).at("/0/0").asText() + " 2026-03")
        .isEqualTo(largest);
  }

  /** A shard keeps its order, so once the last event shows, so have the copies before it there. */
  @Test
  void bufferedEventsAreBilledOnceHoweverTheyAreRetried() throws InterruptedException {
    TineClient tine = TineClient.of(stack.url());
    List<String> events = Stream.generate(() -> event("1")).limit(20).toList();
    String all = String.join("\n", events);

    events.parallelStream().forEach(event -> tine.buffer("usage", event));
    HttpResponse<String> retry = stack.post("/streams/usage/buffer", all);
    // Sixty ids all but surely reach both shards.
    String last = Stream.generate(() -> event("100")).limit(60).collect(joining("\n"));
    stack.post("/streams/usage/buffer", last);

    assertThat(retry.statusCode()).as(retry.body()).isEqualTo(202);
    assertThat(retry.body()).isEqualTo("{\"accepted\":20}");
    Instant giveUp = Instant.now().plus(Tine.PATIENCE);
    while (json(drpc("invoice", customer + " 2026-03")).at("/0/1").asInt() < 6_000) {
      assertThat(Instant.now()).isBefore(giveUp);
      Thread.sleep(100);
    }
    assertThat(billed()).isEqualByComparingTo("6020");
    assertThat(pending()).isZero();
  }

  /** Each source has 300 events, of which 200 are in all three, in an order of its own. */
  @Test
  void batchesThatShareIdsOverHttpKinesisAndSqsAllCommitInAFewTxids() {
    List<String> shared = Stream.generate(() -> event("1")).limit(200).toList();
    Random random = new Random(7);
    Supplier<List<String>> batch =
        () -> {
          List<String> events = new ArrayList<>(shared);
          Stream.generate(() -> event("1")).limit(100).forEach(events::add);
          Collections.shuffle(events, random);
          return events;
        };
    RawEvents raw = new RawEvents(stack, "usage");
    String body = String.join("\n", batch.get());
    List<String> onShard = batch.get();
    List<Map<String, Object>> records =
        IntStream.range(0, onShard.size()).mapToObj(n -> raw.record(n, onShard.get(n))).toList();
    List<Map<String, Object>> messages =
        batch.get().stream().map(event -> raw.message(UUID.randomUUID(), event)).toList();
    long before = txid();

    Stream.<Runnable>of(
            () -> json(stack.post("/streams/usage", body)),
            () -> raw.deliver(records),
            () -> raw.deliver(messages))
        .map(delivery -> CompletableFuture.runAsync(delivery, task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(billed()).isEqualByComparingTo("500");
    assertThat(pending()).isZero();
    // A batch needs one, and a few more to claim a turn. Batches that starve each other make
    // hundreds.
    assertThat(txid() - before).isLessThanOrEqualTo(20);
  }

  private long txid() {
    return json(stack.get("/status")).required("txid").asLong();
  }

  @Test
  void aBadProducerOnAQuietShardHoldsUpNobody() {
    RawEvents raw = new RawEvents(stack, "usage");
    raw.deliver(List.of(raw.record(1, event("1"))));

    raw.deliver(raw.records(10, 33, "oops"));
    raw.deliver(IntStream.range(40, 50).mapToObj(n -> raw.record(n, event("1"))).toList());

    assertThat(billed()).isEqualByComparingTo("11");
    assertThat(pending()).isEqualTo(24);
    assertThat(json(stack.get("/status")).required("held")).isEmpty();
  }

  /**
   * Makes three dead letters of events that are just too far ahead, and waits until they are not.
   * Events that took too long to arrive are counted, so it tries again with more room.
   *
   * @return the arguments of their invoice
   */
  private String lettersThatWillReplay() throws InterruptedException {
    for (long seconds = 2; ; seconds *= 2) {
      String who = Words.unused();
      Instant due = Instant.now().plusSeconds(seconds);
      Instant time = due.plus(Duration.ofDays(3_650));
      String body =
          Stream.of("1", "2", "4").map(n -> event(who, meter, n, "u", time)).collect(joining());
      if (json(stack.post("/streams/usage", body)).path("deadLetters").asInt() == 3) {
        Thread.sleep(Math.max(0, Duration.between(Instant.now(), due).toMillis()) + 1);
        return who + " " + YearMonth.from(time.atZone(ZoneOffset.UTC));
      }
    }
  }

  @Test
  void anInterruptedReplayCountsEachLetterOnceAndADryRunNone() throws Exception {
    String bill = lettersThatWillReplay();
    List<String> ids =
        stack
            .tine("dead-letters", "--json")
            .success()
            .lines()
            .map(line -> json(line).path("id").asText())
            .toList();

    assertThat(stack.tine("dead-letters", "replay", "--dry-run").success())
        .startsWith("Would apply 3, fail again 0");
    assertThat(drpc("invoice", bill)).isEqualTo("[]");
    assertThat(pending()).isEqualTo(3);

    FlakyLink.interrupt(stack, "dead-letters", "replay", ids.get(0));
    assertThat(pending()).isEqualTo(2);
    FlakyLink.runWithCuts(stack, "dead-letters", "replay").success();
    assertThat(stack.tine("dead-letters", "replay", ids.get(0), ids.get(2)).success())
        .startsWith("Applied 0,");

    assertThat(drpc("invoice", bill)).isEqualTo("[[\"" + meter + "\",\"7\"]]");
    assertThat(pending()).isZero();
  }

  @Test
  void aLetterThatCannotBeMendedIsShownFailsAgainAndIsDiscarded() throws IOException {
    String broken = event("\"lots\"");
    byte[] lines = (event("1") + "\n" + broken).getBytes(UTF_8);
    assertThat(
            Tine.run(stack.command("send", "usage", "-", "--via", "sqs"), lines).withDeadLetters())
        .contains("Dead letters meanwhile: 1");

    assertThat(stack.tine("dead-letters").success()).hasLineCount(2).contains("usage", "quantity");
    Tine.Exit replay = stack.tine("dead-letters", "replay");
    assertThat(replay.status()).isOne();
    assertThat(replay.out()).startsWith("Applied 0, failed again 1");
    assertThat(FlakyLink.runWithCuts(stack, "dead-letters", "replay").status()).isOne();

    String id = json(stack.tine("dead-letters", "--json").success()).path("id").asText();
    assertThat(Tine.run(stack.command("dead-letters", "show", id)).success()).isEqualTo(broken);
    assertThat(stack.tine("dead-letters", "discard", id).success()).isEqualTo("Discarded 1 of 1.");
    assertThat(stack.tine("dead-letters").err()).isEqualTo("There are no dead letters.\n");
    assertThat(billed()).isEqualByComparingTo("1");
  }

  @Test
  void aCloseAsksEachKindOfSourceAndWaitsForWhatItHolds() throws IOException {
    String before = "--before=2001-01-01T00:00:00Z";
    JsonNode local = json(stack.get("/local/stack"));
    AwsJson kinesis =
        new AwsJson(AwsJson.Service.KINESIS, URI.create(local.get("kinesis").asText()));
    AwsJson sqs = LocalServices.of(local).sqs();
    String queue = sqs.call("GetQueueUrl", Map.of("QueueName", "usage")).get("QueueUrl").asText();
    String fifo =
        sqs.call("GetQueueUrl", Map.of("QueueName", "usage.fifo")).get("QueueUrl").asText();
    sqs.call(
        "SendMessage", Map.of("QueueUrl", queue, "MessageBody", event("9"), "DelaySeconds", 900));
    assertThat(stack.tine("close", before, "--dry-run").err())
        .contains("Messages wait in", ":usage, or are being tried: 1");
    sqs.call("PurgeQueue", Map.of("QueueUrl", queue));

    kinesis.call(
        "SplitShard",
        Map.of(
            "StreamName",
            "usage",
            "ShardToSplit",
            "shardId-000000000000",
            "NewStartingHashKey",
            "1000"));
    kinesis.awaitActive(
        "DescribeStream", Map.of("StreamName", "usage"), "/StreamDescription/StreamStatus");
    kinesis.call(
        "PutRecord",
        Map.of(
            "StreamName",
            "usage",
            "PartitionKey",
            customer,
            "ExplicitHashKey",
            "1",
            "Data",
            event("100").getBytes(UTF_8)));
    sqs.call("SendMessage", Map.of("QueueUrl", queue, "MessageBody", event("30")));
    sqs.call(
        "SendMessage",
        Map.of(
            "QueueUrl",
            fifo,
            "MessageBody",
            event("20"),
            "MessageGroupId",
            customer,
            "MessageDeduplicationId",
            customer));
    stack.tine("close", before).success();

    assertThat(billed()).isEqualByComparingTo("150");
  }

  @Test
  void aFileOfTheWrongKindIsRefusedAndMakesNoDeadLetters() throws IOException {
    Tine.Exit send = stack.tine("send", "usage", Tine.CHECKOUT.resolve("LICENSE").toString());

    assertThat(send.status()).isOne();
    assertThat(send.err()).contains("The send stopped at lines").doesNotContain("\tat ");
    assertThat(pending()).isZero();
  }
}
