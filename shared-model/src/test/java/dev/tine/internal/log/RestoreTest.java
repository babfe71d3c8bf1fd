package dev.tine.internal.log;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Storage;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Table;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One store goes back to a backup, and the others do not. */
class RestoreTest {
  private final Rig rig =
      new Rig(
          Rig.wordCount(
              source -> source.dedupeBy(line -> line, Duration.ofDays(1)), Storage.runs()),
          Rig.TINY);
  private int sent;

  @ParameterizedTest
  @EnumSource
  void eitherTableAloneStopsABatchThatHasEventIds(Table table) {
    advance();
    List<Item> backup = rig.store.memory.items();
    advance();

    rig.store.restore(table, backup);

    for (int process = 0; process < 2; process++) {
      assertStops(() -> rig.send("dog e0"), Kind.CONFLICT, "receipts table", "restored");
      rig.restart();
    }
    assertThat(rig.status().get("held").toString()).contains("restored");
  }

  @Test
  void bothTablesAndTheBucketTogetherGoOnFromThatTime() {
    advance();
    List<Item> tables = rig.store.memory.items();
    Map<String, Bytes> bucket = rig.files.backup();
    advance();
    assertThat(rig.count("dog")).isEqualTo(400);

    Arrays.stream(Table.values()).forEach(table -> rig.store.restore(table, tables));
    rig.files.restore(bucket);

    assertThat(rig.count("dog")).isEqualTo(200);
    assertThat(rig.send("dog e0", "dog e399").applied()).isEqualTo(1);
    assertThat(rig.count("dog")).isEqualTo(201);
  }

  @Test
  void anEarlierBucketStopsEveryReadOfWhatItLacks() {
    advance();
    Map<String, Bytes> backup = rig.files.backup();
    advance();

    rig.files.restore(backup);
    rig.restart();

    assertStops(() -> rig.count("dog"), Kind.CONFLICT, "is missing", "restored");
    assertStops(() -> rig.exported("counts"), Kind.CONFLICT, "is missing", "restored");
  }

  @Test
  void soDoesATableWhoseFilesHaveBeenCleanedUpSince() {
    advance();
    List<Item> backup = rig.store.memory.items();
    for (int i = 0; i < 4; i++) {
      rig.now += 2 * Rig.TINY.graceMillis();
      advance();
    }

    Arrays.stream(Table.values()).forEach(table -> rig.store.restore(table, backup));
    rig.restart();

    assertStops(() -> rig.exported("counts"), Kind.CONFLICT, "is missing", "restored");
  }

  @ParameterizedTest(name = "the state's store is the earlier: {0}")
  @ValueSource(booleans = {true, false})
  void aStoreOfCellsFromAnotherTimeThanTheTableStopsItsState(boolean storeIsEarlier) {
    ScriptedStore cells = new ScriptedStore();
    rig.bound.put("counts", new Backing.Cells("cassandra", cells));
    rig.deploy(Rig.wordCount(source -> source, Storage.opaque()));
    rig.send("dog");
    ScriptedStore restored = storeIsEarlier ? cells : rig.store;
    List<Item> backup = restored.memory.items();
    rig.send("dog");

    restored.restore(Table.STATE, backup);
    rig.restart();

    List<String> troubles = new ArrayList<>();
    for (int txid = 0; txid < 12; txid++) {
      assertStops(() -> rig.count("dog"), Kind.CONFLICT, "'counts' (cassandra)", "restored");
      assertStops(() -> rig.exported("counts"), Kind.CONFLICT, "restored");
      troubles.addAll(rig.send("dog").troubles());
    }
    assertThat(troubles).isNotEmpty().allMatch(trouble -> trouble.contains("restored"));
  }

  private void advance() {
    rig.ingest(rig.next(Rig.words("dog e", sent, sent + 200)));
    sent += 200;
    rig.checkpoint();
  }
}
