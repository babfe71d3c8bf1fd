package dev.tine.internal.log;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.Windows;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedFiles;
import dev.tine.testing.FaultSimulation;
import dev.tine.testing.InFiles;
import dev.tine.testing.LocalDriver;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A state whose runs lie in a store of its own. */
class BoundRunsTest {
  private static final Consumer<Topology> WORD_COUNT =
      Rig.wordCount(source -> source, Storage.runs());

  private final ScriptedFiles files = new ScriptedFiles(new MemoryFileStore());
  private final Rig rig = new Rig(WORD_COUNT, Rig.TINY);

  @BeforeEach
  void bind() {
    rig.bound.put("counts", new Backing.Files("s3", files));
    rig.restart();
  }

  @Test
  void aMissingOrDamagedFileStopsEveryReadWithTheCause() {
    rig.send("dog");
    rig.send("cat");
    rig.checkpoint();
    String name = files.memory.names().get(0);
    Bytes content = files.memory.get(name);
    files.memory.delete(List.of(name));
    assertReadsStop("is missing");

    byte[] flipped = content.array().clone();
    flipped[flipped.length - 1] ^= 1;
    files.memory.put(name, new Bytes(flipped));
    assertReadsStop("is damaged");

    files.memory.delete(List.of(name));
    files.memory.put(name, content);
    rig.send("dog");
    assertThat(rig.count("dog cat")).isEqualTo(3);
  }

  @ParameterizedTest(name = "export: {0}")
  @ValueSource(booleans = {false, true})
  void aReaderWhoseFilesAreCleanedUpStartsAgain(boolean export) {
    rig.send("dog");
    rig.checkpoint();
    files.beforeGet =
        () -> {
          files.beforeGet = () -> {};
          for (int txid = 0; txid < 40; txid++) {
            rig.now += 60_000;
            rig.send("dog");
          }
        };

    assertThat(export ? rig.exported("counts").get("dog") : (Long) rig.count("dog")).isEqualTo(41);
  }

  @Test
  void aRemovedKeyStaysRemovedThroughEveryMerge() {
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .partitionPersist(
                    "counts",
                    String.class,
                    Codecs.longs(),
                    (map, keys) ->
                        keys.forEach(
                            key -> {
                              if (map.get(key) == null) {
                                map.put(key, 1L);
                              } else {
                                map.remove(key);
                              }
                            })));
    rig.ingest(rig.next(Rig.words("w", 0, 1_000)));
    for (int removed = 1; removed <= 200; removed++) {
      rig.send("w" + (removed - 1));
      assertThat(rig.value("counts", "w0")).isEqualTo("null");
    }

    assertThat(rig.exported("counts").keySet())
        .containsExactlyInAnyOrderElementsOf(Rig.words("w", 200, 1_000));
  }

  @Test
  void forgottenWindowsAreDroppedByCompaction() {
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .groupBy(word -> word)
                .window(
                    Windows.days(ZoneOffset.UTC).retention(Duration.ofDays(1)),
                    word -> Instant.ofEpochMilli(rig.now))
                .persistentAggregate("counts", Aggregators.count()));
    rig.send("old");
    rig.checkpoint();
    rig.now += Duration.ofDays(4).toMillis();
    IntStream.range(0, 40).forEach(txid -> rig.send("new"));

    List<Row> stored =
        rig.database()
            .read(
                view ->
                    view.snapshot()
                        .touched(Span.startingWith(view.catalog().state("counts").live().key("")))
                        .take(9));
    assertThat(stored).singleElement().extracting(Row::key).asString().contains("new");
    assertThat(rig.value("counts", "[\"new\",\"2026-03-19\"]")).isEqualTo("40");
  }

  @Test
  void twoDeploymentsThatShareAFolderLeaveEachOthersFilesAlone() {
    Rig other = new Rig(WORD_COUNT, Rig.TINY);
    // The two must draw different ids.
    IntStream.range(0, 100).forEach(draw -> other.random());
    other.bound.putAll(rig.bound);
    other.restart();
    other.send("dog");
    other.checkpoint();
    for (int txid = 0; txid < 40; txid++) {
      rig.now += 60_000;
      rig.send("dog");
    }
    other.restart();

    assertThat(List.of(other.count("dog"), rig.count("dog"))).containsExactly(1L, 40L);
  }

  @Test
  void usersCanKeepAStateInFilesInTheDriverAndInTheSimulation() {
    Supplier<Topology> job =
        () -> {
          Topology topology = new Topology("job");
          Rig.wordCount(source -> source, Storage.opaque()).accept(topology);
          return InFiles.states(topology, "counts");
        };
    LocalDriver driver = new LocalDriver(job.get());
    driver.feed(Rig.STREAM, "the cow", "the moon");

    assertThat(driver.state("counts")).isEqualTo(Map.of("the", 2L, "cow", 1L, "moon", 1L));
    FaultSimulation.check(
        job, Rig.STREAM, List.of("the cow", "the moon", "boom", "cow"), 50, Rig.START);
    assertThatThrownBy(() -> InFiles.states(job.get(), "count"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("has: counts");
  }

  private void assertReadsStop(String cause) {
    rig.restart();
    assertStops(() -> rig.count("dog"), Kind.CONFLICT, cause);
    assertStops(() -> rig.exported("counts"), Kind.CONFLICT, cause);
  }
}
