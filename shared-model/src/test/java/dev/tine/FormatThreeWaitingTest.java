package dev.tine;

import static dev.tine.Aggregators.count;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Ticks.Tick;
import dev.tine.internal.codec.Metadata;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.sim.SinkFiles;
import dev.tine.internal.store.Bytes;
import dev.tine.rig.Backup;
import dev.tine.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Opens what format 3 keeps of sessions, joins, watermarks, unsent output, a topic and a source
 * table. Its dump is kept and written as that of {@link FormatThreeTest} is.
 */
class FormatThreeWaitingTest {
  private static final Path DUMP = Path.of("src/test/resources/format-3-waiting.jsonl");
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final long THEN = Rig.START.toEpochMilli();

  /** The first 200 are enough to be stored deflated. */
  private static final List<String> WORDS = Rig.words("a-word-of-some-length-", 0, 203);

  private final Rig rig = new Rig(FormatThreeWaitingTest::declare);

  record Item(String id) {}

  @BeforeAll
  static void writeIfAsked() throws IOException {
    if (Boolean.getBoolean("tine.writeDump")) {
      Files.write(DUMP, write());
    }
  }

  @BeforeEach
  void open() throws IOException {
    Backup.restore(Files.readAllLines(DUMP), rig, Map.of("bucket", rig.bucket));
    rig.now += Duration.ofSeconds(2).toMillis();
    // A new process does not draw the ids that the dump's writer drew.
    IntStream.range(0, 10_000).forEach(draw -> rig.random());
  }

  @Test
  void allThatWaitedMeetsLaterRecordsAndIsGivenOnce() {
    rig.ingest(Rig.queued("right", "a 35 right"), Rig.queued("row", "c 36 row"));
    rig.now += Duration.ofHours(2).toMillis();
    assertThat(new Operations(rig.ingestor).advanceWatermarks(rig.now, rig.deadline())).isTrue();

    assertThat(rig.exported("out"))
        .containsOnlyKeys(
            "session a 1-90 2",
            "minute a 0-60 2",
            "pair a1 a35",
            "pair a30 a35",
            "pair null b25",
            "row c3 1")
        .allSatisfy((result, times) -> assertThat(times).isOne());
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void aRecordBehindTheStoredWatermarkIsLate() {
    rig.ingest(Rig.queued("late", "a 14 left"), Rig.queued("in time", "a 15 left"));

    assertThat(rig.deadLetters())
        .map(letter -> letter.get("preview").asText())
        .containsExactly("a 14 left");
  }

  @Test
  void unsentOutputLeavesWholeAndInOrder() {
    SinkFiles files = new SinkFiles();
    rig.sinks.put("lines", files);
    rig.restart();

    new Operations(rig.ingestor).sweep(rig.deadline());

    assertThat(files.lines()).map(line -> Rig.json(line).asText()).isEqualTo(WORDS);
  }

  @Test
  void aTopicAndATableStillKnowTheirRecordsAndItems() {
    assertThat(feed(rig, "words", ofTopic()).duplicates()).isOne();
    assertThat(feed(rig, "items", ofTable("insert", Change.Kind.INSERT)).duplicates()).isOne();

    feed(rig, "items", ofTable("delete", Change.Kind.DELETE));

    assertThat(rig.exported("kinds")).isEqualTo(Map.of("INSERT", 1L, "DELETE", 1L));
    assertThat(rig.deadLetters()).isEmpty();
  }

  /** The watermark is at second 15, and only the last record is in the tail. */
  private static List<String> write() {
    Rig rig = new Rig(FormatThreeWaitingTest::declare);
    rig.send("a 1 left", "c 3 early", "b 25 right");
    feed(rig, "words", ofTopic());
    feed(rig, "items", ofTable("insert", Change.Kind.INSERT));
    assertThat(new Operations(rig.ingestor).advanceWatermarks(rig.now, rig.deadline())).isTrue();
    rig.checkpoint();
    rig.send("a 30 left");
    return Backup.of(rig, Map.of("bucket", rig.bucket));
  }

  private static void declare(Topology topology) {
    Stream<Tick> ticks =
        topology.newStream(Rig.STREAM, Tick::decode).watermark(Tick::time, Ticks.LAG);
    Stream<Tick> left = labelled(ticks, "left");
    State<String, Long> rows =
        labelled(ticks, "row").groupBy(Tick::key).persistentAggregate("rows", count());
    Ticks.collect(
        left.groupBy(Tick::key)
            .window(Windows.sessions(MINUTE), Tick::time)
            .finalAggregate("sessions", count())
            .map(one -> "session " + Ticks.spell(one))
            .merge(
                left.groupBy(Tick::key)
                    .window(Windows.tumbling(MINUTE), Tick::time)
                    .finalAggregate("minutes", count())
                    .map(one -> "minute " + Ticks.spell(one)))
            .merge(
                Ticks.side(left, "left")
                    .outerJoinWithin(
                        Ticks.side(labelled(ticks, "right"), "right"),
                        MINUTE,
                        MINUTE,
                        (one, other) -> "pair " + one + " " + other))
            .merge(
                Ticks.side(labelled(ticks, "early"), "early")
                    .joinTable(rows, MINUTE, (tick, n) -> "row " + tick + " " + n)));
    topology.newStream("words", Decoders.text()).each(Rig::split).to("lines", Encoders.json());
    topology
        .newStream("items", Decoders.changes(Decoders.json(Item.class)))
        .groupBy(change -> change.kind().name())
        .persistentAggregate("kinds", count());
  }

  private static Stream<Tick> labelled(Stream<Tick> ticks, String label) {
    return ticks.filter(tick -> tick.label().equals(label));
  }

  private static Outcome feed(Rig rig, String stream, Message message) {
    return rig.ingestor.ingest(stream, List.of(message), rig.deadline());
  }

  private static Message ofTopic() {
    return new Message(
        new Identity.InTopic("topic", 1, 0, 0, true, "id", 0),
        THEN,
        Bytes.of(String.join(" ", WORDS)),
        Message.Form.SENT,
        Metadata.at(THEN));
  }

  private static Message ofTable(String id, Change.Kind kind) {
    Bytes item = Bytes.of("{\"id\":\"x\"}");
    boolean isInsert = kind == Change.Kind.INSERT;
    Change<Bytes> change = new Change<>(kind, isInsert ? null : item, isInsert ? item : null);
    return new Identity.InTable("arn:table", id, isInsert ? "1" : "2", THEN, item, change)
        .message(THEN);
  }
}
