package dev.tine;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.log.Tuning;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.rig.Backup;
import dev.tine.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Opens tables and files as format 3 leaves them, with runs, cells, a tail and a rebuild that has
 * died. {@link #write} says what they hold.
 *
 * <p>Once a release has stored this format, the dump must stay as it is, and a change that cannot
 * pass needs an upgrade. Until then, write it again with {@code ./mvnw -pl shared-model test
 * -Dtest='FormatThree*' -Dtine.writeDump=true}.
 */
class FormatThreeTest {
  private static final Path DUMP = Path.of("src/test/resources/format-3.jsonl");
  private static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");

  private static final Message OF_SHARD = Rig.record("s", 7, use("a", "acme", 5, "02-10"));
  private static final Message OF_QUEUE = Rig.queued("m", "unreadable");
  private static final List<Message> OF_REQUEST =
      Rig.request("key", List.of(use("b", "acme", 20, "03-02"), use("c", "acme", 3, "03-03")));

  private final MemoryFileStore bound = new MemoryFileStore();
  private final Rig rig = rig(bound, Tuning.SHIPPED);

  record Use(String id, String customer, long tokens, Instant time) {}

  @BeforeAll
  static void writeIfAsked() throws IOException {
    if (Boolean.getBoolean("tine.writeDump")) {
      Files.write(DUMP, write());
    }
  }

  @BeforeEach
  void open() throws IOException {
    Backup.restore(Files.readAllLines(DUMP), rig, Map.of("bucket", rig.bucket, "bound", bound));
    rig.now += Duration.ofMinutes(10).toMillis();
    // A new process does not draw the ids that the dump's writer drew.
    IntStream.range(0, 10_000).forEach(draw -> rig.random());
  }

  @Test
  void queriesSeeWhatWasCommittedBeforeAndAfterACheckpoint() {
    for (int checkpoints = 0; checkpoints < 2; checkpoints++) {
      assertCredits("5", "180");
      assertThat(rig.exported("opaque")).isEqualTo(Map.of("acme", 3L));
      assertThat(rig.exported("transactional")).isEqualTo(Map.of("acme", 3L));
      assertThat(rig.exported("bound")).isEqualTo(Map.of("acme", 95L));
      assertThat(rig.exported("words")).hasSize(300).containsEntry("w0", 5L);
      assertThat(events(rig))
          .map(
              event ->
                  Rig.json(event.get("record").asText()).get("id").asText()
                      + " "
                      + event.get("cancelled"))
          .containsExactly("a false", "b false", "c true", "d false");
      assertThat(rig.deadLetters())
          .map(letter -> letter.get("preview").asText())
          .containsExactly("unreadable");
      assertThat(rig.status().get("closedBefore").asText()).isEqualTo(MARCH.toString());
      rig.checkpoint();
    }
  }

  @Test
  void everyKindOfIdentityStillKnowsItsRecords() {
    Message copy = Rig.queued("copy", use("b", "acme", 20, "03-02"));

    assertThat(List.of(List.of(OF_SHARD), List.of(OF_QUEUE), OF_REQUEST, List.of(copy)))
        .map(batch -> rig.ingest(batch).duplicates())
        .containsExactly(1L, 1L, 2L, 1L);
    assertThat(feed(rig, "words", "again", line(0)).duplicates()).isEqualTo(1);
    assertStops(
        () -> rig.ingest(Rig.request("key", List.of("other"))), Kind.UNPROCESSABLE, "another body");
  }

  @Test
  void theSweepEndsTheRebuildWithTheLookupsThatWereRecordedAndSendsNothingTwice() {
    assertThat(rig.status().at("/operation/kind").asText()).isEqualTo("rebuild");

    new Operations(rig.ingestor).sweep(rig.deadline());

    assertThat(rig.status().get("operation").isNull()).isTrue();
    assertCredits("5", "180");
    assertThat(rig.sent).isEmpty();
    assertThat(outbox()).hasSize(2);
  }

  @Test
  void aStoredFingerprintStillLetsItsRecordBeCancelled() {
    Operations operations = new Operations(rig.ingestor);
    operations.sweep(rig.deadline());

    operations.cancel(events(rig).get(1).get("ref").asText(), false, rig.deadline());

    assertCredits("5", "140");
  }

  @Test
  void theNextCloseIssuesOnlyWhatHasChangedSinceTheStoredOne() {
    rig.ingest(Rig.queued("late", use("e", "acme", 1, "02-11")));

    new Operations(rig.ingestor)
        .close(
            MARCH.plusSeconds(1),
            new Operation.Options(false, false, false, true),
            OptionalLong.empty(),
            rig.deadline());

    assertCredits("8", "180");
    assertThat(outbox()).hasSize(3);
    assertThat(rig.sent)
        .singleElement()
        .asString()
        .contains("\"value\":3,\"total\":8,\"adjustment\":true");
  }

  /** A token costs 1 credit for event a, 2 for b to d, and 3 from then on. */
  private static List<String> write() {
    Tuning shipped = Tuning.SHIPPED;
    MemoryFileStore bound = new MemoryFileStore();
    Rig rig =
        rig(
            bound,
            new Tuning(
                shipped.slots(),
                shipped.lag(),
                shipped.folderTxids(),
                64,
                1 << 20,
                8 << 20,
                600,
                500,
                4_000,
                4,
                shipped.graceMillis()));
    Operations operations = new Operations(rig.ingestor);
    feed(rig, "rates", "first", "acme");
    rig.ingest(OF_SHARD, Rig.record("s", 8, use("x", "gone", 1, "03-01")));
    operations.erase("gone", OptionalLong.empty(), rig.deadline());
    operations.close(MARCH, Operation.Options.NONE, OptionalLong.empty(), rig.deadline());
    feed(rig, "rates", "second", "acme");
    rig.ingest(OF_REQUEST);
    operations.cancel(events(rig).get(2).get("ref").asText(), false, rig.deadline());
    for (int line = 0; line < 4; line++) {
      feed(rig, "words", "line" + line, line(line));
      rig.checkpoint();
    }
    feed(rig, "words", "tail", line(4));
    rig.ingest(OF_QUEUE, Rig.queued("n", use("d", "acme", 70, "03-04")));
    feed(rig, "rates", "third", "acme");
    operations.sweep(rig.deadline());
    AtomicInteger commits = new AtomicInteger();
    rig.dieBefore(
        item -> Rig.isCommit(item) && commits.incrementAndGet() == 3,
        () ->
            operations.rebuild(
                "credits", Operation.Options.NONE, OptionalLong.empty(), rig.deadline()));
    return Backup.of(rig, Map.of("bucket", rig.bucket, "bound", bound));
  }

  private static void declare(Topology topology) {
    State<String, Long> rates =
        topology
            .newStream("rates", Decoders.text())
            .groupBy(customer -> customer)
            .persistentAggregate("rates", Aggregators.count());
    Stream<Use> uses =
        topology
            .newStream(Rig.STREAM, Decoders.json(Use.class))
            .dedupeBy(Use::id, Duration.ofDays(400))
            .keepHistory(Use::customer, Use::time, Duration.ofDays(400));
    uses.lookup(
            rates,
            Use::customer,
            (use, rate) ->
                new Use(
                    use.id(), use.customer(), use.tokens() * (rate == null ? 1 : rate), use.time()))
        .groupBy(Use::customer)
        .window(Windows.months(ZoneOffset.UTC), Use::time)
        .persistentAggregate("credits", Aggregators.sum(Use::tokens))
        .bySubject()
        .acceptLate()
        .emitWhen("quota", (key, total) -> total >= 100)
        .emitOnClose("invoice");
    GroupedStream<String, Use> customers = uses.groupBy(Use::customer);
    customers.persistentAggregate("opaque", Aggregators.count(), Storage.opaque()).bySubject();
    customers
        .persistentAggregate("transactional", Aggregators.count(), Storage.transactional())
        .bySubject();
    customers.persistentAggregate("bound", Aggregators.sum(Use::tokens)).bySubject();
    topology
        .newStream("words", Decoders.text())
        .dedupeBy(line -> line.substring(0, 2), Duration.ofDays(30))
        .idsBySubject(line -> "all", line -> MARCH)
        .each(line -> Rig.split(line.substring(3)))
        .groupBy(word -> word)
        .persistentAggregate("words", Aggregators.count());
  }

  private static Rig rig(MemoryFileStore bound, Tuning tuning) {
    Rig rig = new Rig(FormatThreeTest::declare, tuning);
    rig.bound.put("bound", new Backing.Files("s3", bound));
    rig.restart();
    return rig;
  }

  private static Outcome feed(Rig rig, String stream, String id, String text) {
    return rig.ingestor.ingest(stream, List.of(Rig.queued(id, text)), rig.deadline());
  }

  private static String line(int id) {
    return "l" + id + " " + String.join(" ", Rig.words("w", 0, 300));
  }

  private static String use(String id, String customer, long tokens, String day) {
    return "{\"id\":\"%s\",\"customer\":\"%s\",\"tokens\":%s,\"time\":\"2026-%sT00:00:00Z\"}"
        .formatted(id, customer, tokens, day);
  }

  private static List<JsonNode> events(Rig rig) {
    return Rig.pages(cursor -> rig.queries.history().events("acme", null, null, cursor));
  }

  private List<JsonNode> outbox() {
    return Rig.pages(cursor -> rig.queries.history().outbox(null, cursor));
  }

  private void assertCredits(String february, String march) {
    assertThat(rig.value("credits", "[\"acme\",\"2026-02\"]")).isEqualTo(february);
    assertThat(rig.value("credits", "[\"acme\",\"2026-03\"]")).isEqualTo(march);
  }
}
