package dev.tine.internal.layout;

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
import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileRules;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.rig.Rig;
import dev.tine.testing.FaultSimulation;
import dev.tine.testing.InFiles;
import dev.tine.testing.LocalDriver;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A state in memory backed by files, with the rules that ship. */
class FileBackedTest {
  private final CountingFiles files = new CountingFiles();
  private final Rig rig = Rig.wordCount();

  @BeforeEach
  void bind() {
    rig.bound.put("counts", new Backing.Files("s3", files));
    rig.restart();
  }

  @Test
  void aWarmBatchCostsOneFileAndFourWritesWhateverItsKeys() {
    rig.ingest(rig.next(words(0, 20_000)));
    rig.store.written.clear();
    files.puts = 0;

    rig.ingest(rig.next(words(10_000, 30_000)));

    assertThat(rig.store.written)
        .map(item -> item.getClass().getSimpleName())
        .containsExactly("Head", "Receipt", "Cell", "Head");
    assertThat(List.of(files.puts, files.gets)).containsExactly(1, 0);
    assertThat(rig.count("w0 w15000 w29999 w30000")).isEqualTo(4);
  }

  @ParameterizedTest(name = "{0} keys a txid")
  @CsvSource({"1, 4500", "3000, 100"})
  void filesStayFewAndWritesStayASmallMultipleOfTheChanges(int keys, int txids) {
    rig.ingest(rig.next(words(0, 20_000)));
    Map<String, Long> expected = new HashMap<>();
    words(0, 20_000).forEach(word -> expected.put(word, 1L));
    Random random = new Random(keys);
    files.bytes = 0;
    long changed = 0;
    for (int txid = 0; txid < txids; txid++) {
      List<String> batch = random.ints(keys, 0, 40_000).mapToObj(i -> "w" + i).toList();
      batch.forEach(word -> expected.merge(word, 1L, Long::sum));
      changed += batch.stream().distinct().mapToInt(word -> word.length() + 5).sum();
      rig.ingest(rig.next(batch));
      assertThat(files.memory.names().size()).as("files, garbage included").isLessThan(100);
    }

    assertThat(files.bytes).isLessThan(5 * changed);
    rig.restart();
    files.gets = 0;
    assertThat(exported()).isEqualTo(expected);
    assertThat(files.gets).as("files for a cold reader").isLessThanOrEqualTo(61);
  }

  @Test
  void aFolderIsListedOnceInThirtyTwoTxidsEvenIfEachWriterIsCold() {
    for (int txid = 0; txid < 330; txid++) {
      rig.restart();
      rig.send("dog");
    }

    assertThat(files.lists).isEqualTo(10);
    assertThat(files.memory.names().size()).as("files, garbage included").isLessThan(50);
    assertThat(rig.count("dog")).isEqualTo(330);
  }

  @Test
  void aMissingOrDamagedFileStopsBothFunctionsWithTheCause() {
    rig.send("dog");
    rig.send("cat");
    String name = files.memory.names().get(0);
    Bytes content = files.memory.get(name);
    files.memory.delete(List.of(name));
    assertBothStop("is missing");

    byte[] flipped = content.array().clone();
    flipped[flipped.length - 1] ^= 1;
    files.memory.put(name, new Bytes(flipped));
    assertBothStop("is damaged");

    files.memory.delete(List.of(name));
    files.memory.put(name, content);
    rig.send("dog");
    assertThat(rig.count("dog cat")).isEqualTo(3);
  }

  @ParameterizedTest(name = "export: {0}")
  @ValueSource(booleans = {false, true})
  void aReaderWhoseFilesAreCleanedUpStartsAgainFromTheCell(boolean export) {
    rig.send("dog");
    files.beforeGet =
        () -> {
          files.beforeGet = () -> {};
          IntStream.range(0, 40).forEach(txid -> rig.send("dog"));
        };

    // An export does not read the head again, so it takes the previous value of the newer cell.
    assertThat(export ? exported().get("dog") : (Long) rig.count("dog"))
        .isEqualTo(export ? 40 : 41);
  }

  @Test
  void aFullStateStopsWithItsWayOutAndLosesNothing() {
    rig.fileRules = FileRules.forHeap(600_000);
    rig.restart();
    assertThat(rig.ingest(rig.next(words(0, 8_000))).fileStateFill()).isEqualTo(78);
    List<Message> batch = rig.next(words(8_000, 16_000));

    assertStops(() -> rig.ingest(batch), Kind.CONFLICT, "State 'counts'", "more memory");

    assertThat(rig.count("w0 w8000")).isEqualTo(1);
    rig.fileRules = FileRules.forHeap(1_200_000);
    rig.restart();
    rig.ingest(batch);
    assertThat(exported()).hasSize(16_000);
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
    rig.ingest(rig.next(words(0, 1_000)));
    for (int removed = 1; removed <= 600; removed++) {
      rig.send("w" + (removed - 1));
      assertThat(rig.value("counts", "w0")).isEqualTo("null");
    }

    assertThat(exported().keySet()).containsExactlyInAnyOrderElementsOf(words(600, 1_000));
  }

  @Test
  void forgottenWindowsDropOutAtASnapshot() {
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
    rig.now += Duration.ofDays(4).toMillis();
    IntStream.range(0, 40).forEach(txid -> rig.send("new"));

    assertThat(files.memory.names())
        .map(name -> files.memory.get(name).toString())
        .noneMatch(content -> content.contains("old"));
    assertThat(rig.value("counts", "[\"new\",\"2026-03-19\"]")).isEqualTo("40");
  }

  @Test
  void twoDeploymentsThatShareAFolderLeaveEachOthersFilesAlone() {
    Rig other = Rig.wordCount();
    other.random();
    other.bound.putAll(rig.bound);
    other.restart();
    other.send("dog");
    IntStream.range(0, 40).forEach(txid -> rig.send("dog"));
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

  private void assertBothStop(String cause) {
    rig.restart();
    assertStops(() -> rig.count("dog"), Kind.CONFLICT, cause);
    assertStops(this::exported, Kind.CONFLICT, cause);
    assertStops(() -> rig.send("dog"), Kind.CONFLICT, cause);
  }

  private Map<String, Long> exported() {
    return Rig.pages(cursor -> rig.queries.export("counts", cursor)).stream()
        .collect(
            Collectors.toMap(item -> item.get("key").asText(), item -> item.get("value").asLong()));
  }

  private static List<String> words(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "w" + i).toList();
  }

  private static final class CountingFiles implements FileStore {
    final MemoryFileStore memory = new MemoryFileStore();
    Runnable beforeGet = () -> {};
    int puts;
    int gets;
    int lists;
    long bytes;

    @Override
    public void put(String name, Bytes content) {
      puts++;
      bytes += content.size();
      memory.put(name, content);
    }

    @Override
    public Bytes get(String name) {
      gets++;
      beforeGet.run();
      return memory.get(name);
    }

    @Override
    public List<String> list(String folder) {
      lists++;
      return memory.list(folder);
    }

    @Override
    public void delete(Collection<String> names) {
      memory.delete(names);
    }
  }
}
