package dev.tine.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Storage;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedStore;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A state of a fixed size takes a fixed room, for however long it is written. */
class GrowthTest {
  @Test
  void largeBatchesAreFoldedByTheirBytesAndNotAlsoByTheirCount() {
    Tuning tuning = new Tuning(64, 6, 4, 8, 500, 80_000, 300, 1_000, 40_000, 2, 60_000);
    Rig rig = new Rig(Rig.wordCount(source -> source, Storage.runs()), tuning);
    Set<Long> checkpoints = new HashSet<>();
    long bytes = 0;
    for (int batch = 0; batch < 60; batch++) {
      rig.send(String.join(" ", Rig.words("w", 0, 100)));
      Head head = rig.database().read(view -> view.snapshot().head());
      assertThat(head.tail()).hasSizeLessThan(tuning.checkpointEntries());
      checkpoints.add(head.manifest().folded());
      bytes = head.totalBytes();
    }
    checkpoints.remove(0L);

    assertThat(checkpoints).hasSize((int) (bytes / tuning.checkpointBytes()));
  }

  @ParameterizedTest(name = "cells: {0}")
  @ValueSource(booleans = {false, true})
  void filesAndItemsDoNotPileUpThoughWritersDie(boolean cells) {
    Rig rig =
        new Rig(
            Rig.wordCount(source -> source, cells ? Storage.opaque() : Storage.runs()), Rig.TINY);
    Random random = new Random(1);
    Map<String, Long> expected = new TreeMap<>();
    int[] most = new int[4];
    for (int txid = 0; txid < 1_200; txid++) {
      rig.now += 5_000;
      List<String> words =
          random.ints(txid % 3 == 0 ? 80 : 2, 0, 200).mapToObj(i -> "w" + i).toList();
      words.forEach(word -> expected.merge(word, 1L, Long::sum));
      List<Message> batch = List.of(at(rig, String.join(" ", words)));
      dieAtSomeWrite(rig, batch, random.nextInt(30));
      rig.ingest(batch);
      most[txid / 300] =
          Math.max(most[txid / 300], rig.bucket.names().size() + rig.store.memory.items().size());
    }

    assertThat(most[3]).isLessThan(most[0] * 5 / 4);
    rig.restart();
    assertThat(rig.exported("counts")).isEqualTo(expected);
  }

  @Test
  void atTheShippedSizesRunsStayFewAndWritesASmallMultipleOfTheChanges() {
    Rig rig = new Rig(Rig.wordCount(source -> source, Storage.runs()));
    Random random = new Random(2);
    long changed = 0;
    for (int txid = 0; txid < 2_200; txid++) {
      rig.now += 10_000;
      String line =
          random.ints(30, 0, 20_000).mapToObj(i -> "w" + i).collect(Collectors.joining(" "));
      changed += line.length();
      rig.ingest(at(rig, line));
    }

    assertThat(rig.files.bytesPut).isLessThan(5 * changed);
    assertThat(rig.files.lists).as("each folder thrice at most").isLessThan(3 * (2_200 / 256));
    assertThat(rig.bucket.names()).hasSizeLessThan(20);
    assertThat(rig.store.memory.items()).hasSizeLessThan(Tuning.SHIPPED.slots() + 30);
    List<Run> runs =
        rig.database().read(view -> view.snapshot().head().manifest().tree(Spaces.STATES).runs());
    assertThat(runs).hasSizeLessThan(8);
  }

  @Test
  void theManifestStaysSmallWhileAHistoryGrowsAndNothingIsLeftWhenItHasExpired() {
    Duration keep = Duration.ofDays(2);
    Rig rig =
        new Rig(
            Rig.wordCount(
                source -> source.keepHistory(line -> line, line -> Rig.START, keep),
                Storage.runs()),
            Rig.TINY);
    for (int txid = 0; txid < 200; txid++) {
      rig.now += 5_000;
      rig.ingest(
          Rig.words("w", txid % 7, txid % 7 + 12).stream().map(word -> at(rig, word)).toList());
    }
    rig.checkpoint();
    rig.restart();

    Tree history =
        rig.database().read(view -> view.snapshot().head().manifest().tree(Spaces.HISTORY));
    assertThat(history.bytes()).isGreaterThan(200L * Rig.TINY.fileBytes());
    assertThat(history.files()).hasSizeLessThan(25);
    List<String> keys =
        rig
            .database()
            .read(view -> view.snapshot().scan(Span.of(Own.HISTORY, "")).take(5_000))
            .stream()
            .map(Row::key)
            .toList();
    assertThat(keys).hasSize(200 * 12).isSorted();
    Map<String, Row> found = rig.database().read(view -> view.snapshot().get(keys));
    assertThat(found).containsOnlyKeys(keys);

    rig.now += 2 * keep.toMillis();
    for (int txid = 0; txid < 60; txid++) {
      rig.now += 30_000;
      rig.ingest(at(rig, "w"));
    }
    assertThat(rig.bucket.names().size() + rig.store.memory.items().size()).isLessThan(90);
  }

  private static Message at(Rig rig, String line) {
    Message next = rig.next(line).get(0);
    return new Message(next.identity(), rig.now, next.data());
  }

  private static void dieAtSomeWrite(Rig rig, List<Message> batch, int writes) {
    AtomicInteger left = new AtomicInteger(writes);
    rig.store.before(
        item -> left.getAndDecrement() == 0,
        put -> {
          throw new ScriptedStore.Death();
        });
    try {
      rig.ingest(batch);
    } catch (ScriptedStore.Death expected) {
      rig.restart();
    }
    rig.store.beforePut = put -> {};
  }
}
