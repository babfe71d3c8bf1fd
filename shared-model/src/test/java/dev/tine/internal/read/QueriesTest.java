package dev.tine.internal.read;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Storage;
import dev.tine.internal.Limits;
import dev.tine.internal.TineException.Kind;
import dev.tine.rig.Rig;
import java.util.Collections;
import java.util.List;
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
  void tooManyKeysAreRefusedBeforeAnyRead() {
    assertStops(() -> rig.count("a ".repeat(Limits.KEYS_PER_QUERY)), Kind.TOO_LARGE, "10000 keys");
    assertStops(
        () -> rig.queries.keys("counts", Collections.nCopies(10_001, "a")),
        Kind.TOO_LARGE,
        "10000");
    assertThat(rig.store.reads).isEmpty();
  }

  @Test
  void badArgumentsAreTheCallersFaultAndOtherFailuresAreNot() {
    assertStops(() -> rig.count("x".repeat(2_000)), Kind.BAD_REQUEST, "the limit is 1000");
    assertStops(() -> rig.count("boom"), Kind.FAILED, "'words' failed", "boom");
  }

  @Test
  void aQueryThatCommitsOvertakeReadsThatLaneAgain() {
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
  void aQueryThatIsAlwaysOvertakenGivesUpButOneKeyIsAlwaysAnswered() {
    rig.send("cat dog");
    beforeCellsAreRead(
        Integer.MAX_VALUE,
        () -> {
          rig.send("cat dog");
          rig.send("cat dog");
        });

    assertThat(rig.count("cat")).isEqualTo(2);
    assertStops(() -> rig.count("cat dog"), Kind.UNAVAILABLE, "Try again");
  }

  @Test
  void aQuietTableIsReadInOneRoundTripAndACommitIsStillSeenAtOnce() {
    rig.send("dog");
    rig.count("dog");
    rig.count("dog");
    rig.store.reads.clear();

    assertThat(rig.count("dog cat")).isEqualTo(1);
    assertThat(rig.store.reads).hasSize(1);

    rig.send("dog cat");
    assertThat(rig.count("dog cat")).isEqualTo(3);
  }

  @Test
  void readersLearnTheLanesFromTheTableAndNotFromTheirHint() {
    rig.store.before(
        Rig::isCommit,
        commit ->
            rig.newIngestor().ingest(Rig.STREAM, List.of(Rig.queued("m", "dog")), rig.deadline()));
    rig.send("dog");

    rig.deploy(Rig.wordCount(source -> source.parallelismHint(1), Storage.opaque()));

    assertThat(rig.count("dog")).isEqualTo(2);
  }

  @Test
  void cellsAndStatusShowABatchThatHasNotCommitted() {
    rig.send("dog");
    rig.dieBefore(Rig::isCommit, rig.next("dog"));
    rig.now += 5_000;

    assertThat(rig.queries.cells("counts", "dog"))
        .isEqualTo(
            "{\"state\":\"counts\",\"key\":\"dog\",\"value\":1,\"cells\":[{\"lane\":0,\"value\":2,"
                + "\"txid\":2,\"prev\":1,\"prevTxid\":1,\"epoch\":3,\"committed\":false}]}");
    JsonNode status = Rig.json(rig.queries.status());
    assertThat(
            List.of(
                "/records",
                "/lanes/0/txid",
                "/lanes/0/state",
                "/sources/0/sequence",
                "/sources/0/ageSeconds"))
        .map(path -> status.at(path).asText())
        .containsExactly("1", "1", "open", "1000", "5");
  }

  private void beforeCellsAreRead(int times, Runnable commits) {
    int[] left = {times};
    boolean[] inside = {false};
    rig.store.beforeGet =
        keys -> {
          if (!inside[0] && keys.get(0).partition().contains("#state#") && left[0]-- > 0) {
            inside[0] = true;
            commits.run();
            inside[0] = false;
          }
        };
  }
}
