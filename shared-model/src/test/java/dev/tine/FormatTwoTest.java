package dev.tine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.internal.operate.Cancelled;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.operate.Progress;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.rig.Dump;
import dev.tine.rig.Rig;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Opens tables and files as format 2 leaves them. The dump is never written again: a release that
 * cannot pass this needs a migration.
 *
 * <p>February is closed, one record is cancelled and one subject is erased. A batch died after its
 * commit and before its entry in the outbox, and a rebuild of "credits" died with its intent open.
 */
class FormatTwoTest {
  static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");

  private final List<Dump.Line> dump = Dump.read("/format-2.jsonl");
  private final MemoryFileStore files = new MemoryFileStore();
  private final Rig rig = rig(files);

  record Use(String customer, Optional<String> model, long tokens, Instant time) {}

  record Meter(String customer, Optional<String> model) {}

  static Rig rig(MemoryFileStore files) {
    Rig rig = new Rig(FormatTwoTest::declare);
    rig.bound.put("peak", new Backing.Files("s3", files));
    rig.restart();
    return rig;
  }

  private static void declare(Topology topology) {
    Stream<Use> uses =
        topology
            .newStream(Rig.STREAM, Decoders.json(Use.class))
            .keepHistory(Use::customer, Use::time, Duration.ofDays(400));
    uses.groupBy(Use::customer)
        .window(Windows.months(ZoneOffset.UTC), Use::time)
        .persistentAggregate("credits", Aggregators.sum(Use::tokens))
        .bySubject()
        .carryLate()
        .emitWhen("quota", (key, total) -> total >= 80)
        .emitOnClose("invoice");
    uses.groupBy(use -> new Meter(use.customer(), use.model()), Meter.class)
        .window(use -> Windows.months(ZoneOffset.UTC, 31), Use::time)
        .persistentAggregate("periods", Aggregators.count(), Storage.spread(2))
        .bySubject()
        .carryLate();
    uses.groupBy(Use::customer)
        .persistentAggregate("peak", Aggregators.max(Use::tokens, Codecs.longs()))
        .bySubject();
    Gauge<String> level =
        uses.filter(use -> !use.time().isBefore(MARCH))
            .groupBy(Use::customer)
            .persistentGauge("level", Use::time, use -> BigDecimal.valueOf(use.tokens()));
    topology
        .newDrpcStream("level")
        .stateQuery(
            level,
            (gauge, customer) ->
                List.of(gauge.over(customer, MARCH, Rig.START).sum(Duration.ofDays(1), 1)));
  }

  static String use(String customer, long tokens, String day) {
    return "{\"customer\":\"%s\",\"tokens\":%s,\"time\":\"2026-%sT00:00:00Z\"}"
        .formatted(customer, tokens, day);
  }

  @BeforeEach
  void open() throws IOException {
    dump.forEach(line -> rig.store.force(line.item()));
    try (InputStream in = getClass().getResourceAsStream("/format-2-files.json")) {
      Rig.json(new String(in.readAllBytes(), UTF_8))
          .properties()
          .forEach(
              file ->
                  files.put(
                      file.getKey(),
                      new Bytes(Base64.getDecoder().decode(file.getValue().asText()))));
    }
    rig.now += Duration.ofHours(1).toMillis();
  }

  @Test
  void queriesSeeWhatWasCommittedAndNothingElse() {
    assertCredits("5", "90");
    assertThat(rig.value("peak", "acme")).isEqualTo("70");
    assertThat(rig.value("peak", "gone")).isEqualTo("null");
    assertThat(rig.queries.drpc("level", "acme")).isEqualTo("[[\"393\"]]");
    assertThat(Rig.pages(cursor -> rig.queries.export("periods", cursor)))
        .map(
            row ->
                row.get("key").get(1).asText()
                    + " "
                    + row.get("key").get(2)
                    + " "
                    + row.get("value"))
        .containsExactly("2026-01-31 null 1", "2026-02-28 null 2");
    assertThat(events())
        .map(
            event ->
                Rig.json(event.get("record").asText()).get("tokens") + " " + event.get("cancelled"))
        .containsExactly("5 false", "20 false", "3 true", "70 false");
    assertThat(rig.deadLetters()).hasSize(6);
  }

  @Test
  void theRebuildGoesOnFromItsOpenIntentAndTheCloseStillHolds() {
    Progress progress =
        new Operations(rig.ingestor)
            .rebuild(
                "credits",
                new Operations.Options(false, false),
                OptionalLong.of(5),
                rig.deadline());

    assertThat(progress.isDone()).isTrue();
    assertCredits("5", "90");
    rig.ingest(Rig.queued("late", use("acme", 1, "02-11")));
    assertCredits("5", "91");
  }

  @Test
  void aStoredPrintStillLetsItsRecordBeCancelled() {
    Cancelled cancelled =
        new Operations(rig.ingestor).cancel(events().get(1).get("ref").asText(), rig.deadline());

    assertThat(cancelled.uncorrected()).containsExactly("peak", "level");
    assertCredits("5", "70");
  }

  @Test
  void theChoreGivesItsEntryAndTheDeliveredEntryIsNotSentAgain() {
    new Operations(rig.ingestor).sweep(rig.deadline());

    assertThat(rig.sent).singleElement().asString().contains("quota", "\"value\":90");
    assertThat(Rig.pages(rig.queries.history()::outbox))
        .map(entry -> entry.get("id").asText())
        .containsExactlyInAnyOrder(
            "2f1287432cb4609661bfc92bc4d8766e", "ac1c390cb2a4cd58d4e945d0ec674309");
  }

  @Test
  void itemsAreStillWrittenAsTheyAreStored() {
    Dump.assertWrittenAsStored(dump);
  }

  private List<JsonNode> events() {
    return Rig.pages(cursor -> rig.queries.history().events("acme", null, null, cursor));
  }

  private void assertCredits(String february, String march) {
    assertThat(rig.value("credits", "[\"acme\",\"2026-02\"]")).isEqualTo(february);
    assertThat(rig.value("credits", "[\"acme\",\"2026-03\"]")).isEqualTo(march);
  }
}
