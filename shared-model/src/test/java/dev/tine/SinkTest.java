package dev.tine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.runs.Span;
import dev.tine.internal.sim.SinkFiles;
import dev.tine.internal.sinks.Destination;
import dev.tine.internal.sinks.Sinks;
import dev.tine.internal.store.StoreException;
import dev.tine.rig.Rig;
import dev.tine.testing.FaultSimulation;
import dev.tine.testing.LocalDriver;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SinkTest {
  private final SinkFiles files = new SinkFiles();
  private final List<Destination.Message> messages = new ArrayList<>();
  private final Destination.Queue queue =
      some -> {
        messages.addAll(some);
        return List.of();
      };

  record Priced(String word, BigDecimal price, Instant time) {}

  @Test
  void tuplesLeaveInOrderAsRepliesSpellThem() {
    LocalDriver driver =
        driver(
            in -> {
              in.map(word -> new Priced(word, new BigDecimal("0.10"), Instant.EPOCH))
                  .to("prices", Encoders.json());
              in.groupBy(word -> word)
                  .window(Windows.days(ZoneOffset.UTC), word -> Instant.EPOCH)
                  .persistentAggregate("counts", Aggregators.count())
                  .newValuesStream()
                  .map(count -> List.of(count.key().key(), count.value()))
                  .to("counts", Encoders.json());
            });

    driver.feed("in", "a\nb");
    driver.feed("in", "a\nb");

    assertThat(driver.sent("prices"))
        .hasSize(2)
        .containsOnly("{\"word\":\"a\\nb\",\"price\":\"0.10\",\"time\":\"1970-01-01T00:00:00Z\"}");
    assertThat(driver.sent("counts")).containsExactly("[\"a\\nb\",1]", "[\"a\\nb\",2]");
    assertThatThrownBy(() -> driver.sent("price")).hasMessageContaining("prices");
  }

  @Test
  void textThatIsNotOneJsonValueIsADeadLetterAndReachesNoSink() {
    LocalDriver driver =
        driver(
            in -> {
              in.to("all", Encoders.json());
              in.to("raw", text -> text.replace("?", "\ud800\uffff"));
            });

    driver.feed("in", "{\r\n\"a\": 1}", "{", "1 2", "word", "\"?\ud83d\ude42\"");

    assertThat(driver.sent("raw"))
        .containsExactly("{  \"a\": 1}", "\"\\ud800\\uffff\ud83d\ude42\"");
    assertThat(driver.sent("all")).hasSize(2);
    assertThat(driver.deadLetters())
        .hasSize(3)
        .allMatch(one -> one.cause().startsWith("A sink takes"));
  }

  @Test
  void theFaultSimulationFindsAStepBeforeASinkThatIsNotPure() {
    AtomicInteger calls = new AtomicInteger();
    simulate(text -> text);

    assertThatThrownBy(() -> simulate(text -> text + calls.incrementAndGet()))
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void aSinkThatCouldNeverWorkIsRefused() {
    Topology topology = new Topology("job");
    Stream<String> in = topology.newStream("in", Decoders.text());
    in.to("out", Encoders.json());

    assertThatThrownBy(() -> in.to("out", Encoders.json())).hasMessageContaining("already");
    assertThatThrownBy(() -> in.to("outbox", Encoders.json())).hasMessageContaining("emitWhen");
    assertThatThrownBy(() -> topology.newDrpcStream("f").to("other", Encoders.json()))
        .hasMessageContaining("only reads");
  }

  @Test
  void aRebuildAndACancelSendNothing() {
    LocalDriver driver = driver(SinkTest::withHistory);
    driver.feed("in", "ann", "bob");

    driver.rebuild("counts");
    driver.cancel(driver.events("ann").get(0).ref());

    assertThat(driver.sent("out")).containsExactly("\"ann\"", "\"bob\"");
  }

  @Test
  void anEraseDropsItsSubjectsUnsentRecordsAndLargeFiles() {
    Rig rig = rig(SinkTest::withHistory);
    Destination.Queue tiny =
        some -> some.stream().filter(one -> one.body().toString().contains("data")).toList();
    bind(rig, tiny);
    rig.send("ann", "bob");
    rig.sinks.clear();
    rig.restart();
    rig.send("bob", "ann", "cat");
    assertThat(largeFiles(rig, "ann")).hasSize(1);

    new Operations(rig.ingestor).erase("ann", OptionalLong.empty(), rig.deadline());
    bind(rig, files);
    sweep(rig);

    assertThat(files.lines()).containsExactly("\"bob\"", "\"cat\"");
    assertThat(largeFiles(rig, "ann")).isEmpty();
    assertThat(largeFiles(rig, "bob")).hasSize(1);
  }

  @Test
  void anEraseDeletesTheLargeFilesOfASinkThatADeployHasDropped() {
    Rig rig = rig(SinkTest::withHistory);
    Destination.Queue tiny =
        some -> some.stream().filter(one -> one.body().toString().contains("data")).toList();
    bind(rig, tiny);
    rig.send("ann", "bob");
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .keepHistory(name -> name, name -> Rig.START, Duration.ofDays(9_000)));

    new Operations(rig.ingestor).erase("ann", OptionalLong.empty(), rig.deadline());

    assertThat(largeFiles(rig, "ann")).isEmpty();
    assertThat(largeFiles(rig, "bob")).hasSize(1);
  }

  @Test
  void aSinkThatIsUnboundThenDownShowsWhyAndLosesNothingEvenIfItIsDropped() {
    Rig rig = rig(in -> in.to("out", Encoders.json()));
    rig.send("a");
    rig.now += 90_000;
    Rig.assertStops(() -> sweep(rig), TineException.Kind.FAILED, "'out'", "binds it to nothing");
    assertThat(status(rig).toString())
        .startsWith(
            "{\"name\":\"out\",\"sent\":0,\"waitingSince\":\"2026-03-15T12:00:00Z\",\"ageSeconds\":90,")
        .contains("binds it to nothing");

    List<Integer> tries = new ArrayList<>();
    bind(
        rig,
        (Destination.Queue)
            some -> {
              tries.add(some.size());
              throw new StoreException("No such queue.", null);
            });
    rig.send("b");
    rig.send("c");
    assertThat(tries).as("batches do not wait for a sink that has just failed").containsExactly(2);
    assertThatThrownBy(() -> sweep(rig)).hasMessageContaining("No such queue.");
    rig.deploy(topology -> topology.newStream(Rig.STREAM, Decoders.text()));
    assertThat(status(rig).get("failure").asText()).contains("No such queue.");

    bind(rig, queue);
    sweep(rig);
    assertThat(messages).hasSize(3);
    assertThat(rig.status().get("sinks")).isEmpty();
  }

  @Test
  void filesGatherForHalfAMinuteAndLieInTheFolderOfTheirRecordsDay() {
    Rig rig = rig(in -> in.to("out", text -> text));
    bind(rig, files);

    rig.send("1");
    rig.send("2");
    rig.send("3");
    assertThat(files.lines()).containsExactly("1");
    rig.now += Duration.ofDays(1).toMillis();
    rig.send("4");

    assertThat(files.lines()).containsExactly("1", "2", "3", "4");
    assertThat(files.names())
        .allMatch(name -> name.matches("[\\d/]{11}[0-9a-f]{12}-[0-9a-f]{16}\\.jsonl\\.gz"))
        .map(name -> name.substring(0, 10))
        .containsExactly("2026/03/15", "2026/03/15", "2026/03/16");
    assertThat(status(rig).get("sent").asLong()).isEqualTo(4);
  }

  @Test
  void largeAndSmallBatchesLeaveAlikeToFilesAndToAQueue() {
    List<String> sent = new ArrayList<>();
    Rig filed = rig(in -> in.each(Rig::split).to("out", Encoders.json(), text -> text));
    Rig queued = rig(in -> in.each(Rig::split).to("out", Encoders.json(), text -> text));
    for (int size : new int[] {1, 450, 2, 3, 200, 1}) {
      List<String> words = Rig.words("Zoë\"\n-" + "x".repeat(30), sent.size(), sent.size() + size);
      filed.send(String.join(" ", words));
      queued.send(String.join(" ", words));
      sent.addAll(words);
    }
    bind(filed, files);
    bind(queued, queue);

    sweep(filed);
    sweep(queued);

    assertThat(files.names()).hasSize(1);
    assertThat(files.lines()).map(line -> Rig.json(line).asText()).isEqualTo(sent);
    assertThat(status(filed).get("sent").asLong()).isEqualTo(sent.size());
    assertThat(messages)
        .map(one -> Rig.json(one.body().toString()).get("data").asText())
        .isEqualTo(sent);
    assertThat(messages).map(Destination.Message::key).doesNotHaveDuplicates();
    assertThat(messages).map(Destination.Message::id).doesNotHaveDuplicates();
  }

  record Raw(@JsonRawValue String payload) {}

  @Test
  void aLineBreakInARawValueEndsNoRecord() {
    Rig filed = rig(in -> in.map(Raw::new).to("out", Encoders.json()));
    Rig queued = rig(in -> in.map(Raw::new).to("out", Encoders.json()));
    bind(filed, files);
    bind(queued, queue);

    filed.send("[1,\r\n2]", "3");
    queued.send("[1,\r\n2]", "3");

    assertThat(messages)
        .map(one -> Rig.json(one.body().toString()).get("data").toString())
        .containsExactly("{\"payload\":[1,2]}", "{\"payload\":3}");
    assertThat(files.lines()).containsExactly("{\"payload\":[1,  2]}", "{\"payload\":3}");
  }

  @Test
  void aTreeOfJsonLeavesAsItIs() {
    LocalDriver driver =
        driver(
            in -> {
              in.map(Rig::json).to("alone", Encoders.json());
              in.map(text -> List.of(Rig.json(text))).to("listed", Encoders.json());
            });

    driver.feed("in", "{\"a\":[1,\"b\"]}", "7");

    assertThat(driver.sent("alone")).containsExactly("{\"a\":[1,\"b\"]}", "7");
    assertThat(driver.sent("listed")).containsExactly("[{\"a\":[1,\"b\"]}]", "[7]");
  }

  @Test
  void aTupleWithNoJsonFormSpoilsNoLaterOne() {
    Rig rig =
        rig(
            in ->
                in.map(text -> List.of(text, text.equals("bad") ? new Object() : 1))
                    .to("out", Encoders.json()));
    bind(rig, files);

    rig.send("a", "bad", "b", "c", "d");

    assertThat(files.lines()).containsExactly("[\"a\",1]", "[\"b\",1]", "[\"c\",1]", "[\"d\",1]");
  }

  @Test
  void aKeyThatSqsOrKinesisWouldRefuseTravelsAsItsDigest() {
    Rig rig = rig(in -> in.to("out", Encoders.json(), text -> text));
    bind(rig, queue);

    rig.send("acme", "Zoë & Co", "x".repeat(129));

    assertThat(messages).map(Destination.Message::key).first().isEqualTo("acme");
    assertThat(messages.subList(1, 3)).allMatch(one -> one.key().matches("[0-9a-f]{24}"));
  }

  @Test
  void aBacklogOfManyPagesLeavesInOrderAndLeavesNothingBehind() {
    Rig rig =
        new Rig(
            topology ->
                topology
                    .newStream(Rig.STREAM, Decoders.text())
                    .each(Rig::split)
                    .to("out", text -> text, text -> "k" + text.length()),
            Rig.TINY);
    for (int batch = 0; batch < 8; batch++) {
      rig.send(String.join(" ", Rig.words("", 1_000 + 300 * batch, 1_300 + 300 * batch)));
    }
    bind(rig, queue);

    sweep(rig);

    assertThat(messages)
        .map(one -> Rig.json(one.body().toString()).get("data").asText())
        .isEqualTo(Rig.words("", 1_000, 3_400));
    // Tombstones go once the later runs weigh as much as the backlog's, and are merged with it.
    for (int batch = 0; batch < 200; batch++) {
      rig.send(Integer.toString(batch));
    }
    int rows =
        rig.database()
            .read(view -> view.snapshot().touched(Span.of(Own.OUTPUT, "")).take(1_000).size());
    assertThat(rows).as("tombstones").isLessThan(3);
  }

  private static void simulate(Encoder<String> encoder) {
    FaultSimulation.check(
        () -> {
          Topology topology = new Topology("job");
          topology.newStream("in", Decoders.text()).to("out", encoder);
          return topology;
        },
        Map.of("in", List.of("1", "2", "3")),
        10,
        Rig.START);
  }

  private static void withHistory(Source<String> in) {
    in.keepHistory(name -> name, name -> Rig.START, Duration.ofDays(9_000));
    in.groupBy(name -> name).persistentAggregate("counts", Aggregators.count()).bySubject();
    in.to("out", Encoders.json());
  }

  private static LocalDriver driver(Consumer<Source<String>> steps) {
    Topology topology = new Topology("job");
    steps.accept(topology.newStream("in", Decoders.text()));
    return new LocalDriver(topology);
  }

  private static Rig rig(Consumer<Source<String>> steps) {
    return new Rig(topology -> steps.accept(topology.newStream(Rig.STREAM, Decoders.text())));
  }

  private static void bind(Rig rig, Destination destination) {
    rig.sinks.put("out", destination);
    rig.restart();
  }

  private static void sweep(Rig rig) {
    new Operations(rig.ingestor).sweep(rig.deadline());
  }

  private static JsonNode status(Rig rig) {
    return rig.status().at("/sinks/0");
  }

  private static List<String> largeFiles(Rig rig, String subject) {
    return rig.bucket.list(Sinks.largeRecords(rig.plan, Own.subject(subject)));
  }
}
