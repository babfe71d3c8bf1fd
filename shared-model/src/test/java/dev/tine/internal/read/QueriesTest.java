package dev.tine.internal.read;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Storage;
import dev.tine.internal.Limits;
import dev.tine.internal.TineException.Kind;
import dev.tine.rig.Rig;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class QueriesTest {
  private final Rig rig = Rig.wordCount();

  @Test
  void drpcAnswersAsStormDoes() {
    rig.send("the cow", "the");

    assertThat(List.of("the cow zebra", "zebra", "", "the the"))
        .map(args -> rig.queries.drpc("words", args))
        .containsExactly("[[3]]", "[[0]]", "[[0]]", "[[4]]");
  }

  @Test
  void anUnknownNameListsThoseThatExist() {
    assertStops(() -> rig.queries.drpc("nope", ""), Kind.NOT_FOUND, "'nope'", "has: words");
    assertStops(() -> rig.queries.export("nope", null), Kind.NOT_FOUND, "has: counts");
  }

  @Test
  void tooManyKeysAreRefusedBeforeAnyIsRead() {
    rig.send("a");
    rig.store.reads.clear();

    assertStops(() -> rig.count("a ".repeat(Limits.KEYS_PER_QUERY)), Kind.TOO_LARGE, "10000 keys");
    assertStops(
        () -> rig.queries.keys("counts", Collections.nCopies(10_001, "a")),
        Kind.TOO_LARGE,
        "10000");
    assertThat(rig.store.reads).noneMatch(keys -> keys.get(0).partition().contains("#cells#"));
  }

  @Test
  void badArgumentsAreTheCallersFaultAndOtherFailuresAreNot() {
    assertStops(() -> rig.count("x".repeat(2_000)), Kind.BAD_REQUEST, "the limit is 1000");
    assertStops(() -> rig.count("boom"), Kind.FAILED, "'words' failed", "boom");
  }

  @Test
  void aQueryWhoseCellsAreOvertakenStartsAgain() {
    rig.send("cat dog");
    beforeCellsAreRead(
        1,
        () -> {
          rig.send("cat dog");
          rig.send("cat");
        });

    assertThat(rig.queries.keys("counts", List.of("cat", "dog")))
        .isEqualTo("{\"cat\":3,\"dog\":2}");
  }

  @Test
  void aQueryOfCellsThatIsAlwaysOvertakenGivesUpAndShowsNoMixture() {
    rig.send("cat dog");
    beforeCellsAreRead(
        Integer.MAX_VALUE,
        () -> {
          for (int i = 0; i < 2; i++) {
            rig.send("cat dog");
            rig.checkpoint();
          }
        });

    assertStops(() -> rig.count("cat dog"), Kind.UNAVAILABLE, "Try again");
  }

  @Test
  void aCellThatIsOvertakenOnceAnswersWithItsPreviousValue() {
    rig.send("cat dog");
    beforeCellsAreRead(1, () -> rig.send("cat"));

    assertThat(rig.count("cat dog")).isEqualTo(2);
  }

  @Test
  void aWarmQueryOfRunsTakesOneRequestAndACommitIsStillSeenAtOnce() {
    rig.deploy(Rig.wordCount(source -> source, Storage.runs()));
    rig.send("dog");
    rig.checkpoint();
    rig.count("dog");
    rig.store.reads.clear();
    AtomicInteger queries = new AtomicInteger();
    rig.store.beforeQuery = queries::incrementAndGet;

    assertThat(rig.count("dog cat")).isEqualTo(1);
    assertThat(queries.get() + rig.store.reads.size() + rig.files.gets).isEqualTo(1);
    rig.send("dog cat");
    assertThat(rig.count("dog cat")).isEqualTo(3);
  }

  @Test
  void cellsAndStatusShowABatchThatHasCommittedAndIsNotInItsCellYet() {
    rig.send("dog");
    rig.dieBefore(Rig.cellOf("dog"), rig.next("dog"));
    rig.now += 5_000;

    assertThat(rig.queries.cells("counts", "dog").replace('"', '\''))
        .isEqualTo(
            "{'state':'counts','key':'dog','txid':3,'value':2,'error':null,"
                + "'cell':{'value':1,'txid':2,'prev':null,'prevTxid':0},"
                + "'changes':[{'txid':3,'kind':'merge','value':1}]}");
    assertThat(
            List.of(
                "/records", "/txid", "/checkpoint", "/sources/0/sequence", "/sources/0/ageSeconds"))
        .map(path -> rig.status().at(path).asText())
        .containsExactly("2", "3", "0", "1001", "5");
  }

  private void beforeCellsAreRead(int times, Runnable commits) {
    int[] left = {times};
    boolean[] inside = {false};
    rig.store.beforeGet =
        keys -> {
          if (!inside[0] && keys.get(0).partition().contains("#cells#") && left[0]-- > 0) {
            inside[0] = true;
            commits.run();
            inside[0] = false;
          }
        };
  }
}
