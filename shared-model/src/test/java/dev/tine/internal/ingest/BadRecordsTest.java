package dev.tine.internal.ingest;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.Envelopes;
import dev.tine.RetryableException;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.internal.Limits;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.store.StoreException;
import dev.tine.rig.Rig;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadRecordsTest {
  private final Rig rig = new Rig(Rig.wordCount(source -> source, Storage.runs()));

  @Test
  void aRecordThatFailsInOneBranchReachesNoState() {
    rig.deploy(
        topology -> {
          Source<String> lines = topology.newStream(Rig.STREAM, Decoders.text());
          lines.persistentAggregate("lines", Aggregators.count());
          lines.each(Rig::split).groupBy(w -> w).persistentAggregate("counts", Aggregators.count());
        });

    Outcome outcome = rig.send("dog", "dog boom", "dog");

    assertThat(List.of(outcome.applied(), outcome.deadLetters())).containsExactly(2L, 1L);
    assertThat(List.of(rig.value("lines", State.GLOBAL), rig.value("counts", "dog")))
        .containsOnly("2");
  }

  @Test
  void aKeyThatTheStoreWouldRejectTakesItsWholeRecordOut() {
    rig.send("dog " + "x".repeat(999), "dog " + "x".repeat(1_000), "dog " + "单".repeat(334));

    assertThat(rig.count("dog")).isEqualTo(1);
    assertThat(causes()).hasSize(2).allMatch(cause -> cause.contains("the limit is 1000"));
  }

  @Test
  void aRecordPastTheSizeLimitIsADeadLetter() {
    rig.send("x ".repeat(Limits.RECORD_BYTES / 2), "x ".repeat(Limits.RECORD_BYTES / 2) + "y");

    assertThat(rig.count("x")).isEqualTo(Limits.RECORD_BYTES / 2);
    assertThat(causes()).containsExactly("The record has 1048577 bytes, and the limit is 1048576.");
  }

  @Test
  void theLimitOnKeysHoldsForEachMessageAndNotForItsBatch() {
    Outcome outcome = rig.send(words("a", 30_000), words("b", 30_000), words("c", 50_001));

    assertThat(outcome.applied()).isEqualTo(2);
    assertThat(rig.count("a0 b29999 c0")).isEqualTo(2);
    assertThat(causes()).containsExactly("A message may touch at most 50000 keys.");
  }

  @Test
  void anOverflowOfAnOrderedStateIsPinnedOnItsRecord() {
    deployOrderedSums();
    rig.send("a " + (Long.MAX_VALUE - 10));

    rig.send("a 4", "b 1", "a 7", "b 1", "a 6", "a 1", "b 1");

    assertThat(rig.value("sums", "a")).isEqualTo(Long.toString(Long.MAX_VALUE));
    assertThat(rig.value("sums", "b")).isEqualTo("3");
    assertThat(rig.deadLetters()).map(l -> l.get("preview").asText()).containsExactly("a 7", "a 1");
  }

  @Test
  void anOverflowWithinABatchIsPinnedOnItsRecord() {
    deploySums();

    rig.send("a " + Long.MAX_VALUE, "a 1", "a -5");

    assertThat(rig.value("sums", "a")).isEqualTo(Long.toString(Long.MAX_VALUE - 5));
    assertThat(causes()).singleElement().asString().contains("overflow");
  }

  @Test
  void aValueThatOutgrowsItsItemIsPinnedOnItsRecord() {
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .persistentAggregate(
                    "log", Aggregators.reducer("append", Codecs.text(), () -> "", String::concat)));

    rig.send("a".repeat(100_000), "b".repeat(100_000), "c");

    assertThat(rig.value("log", State.GLOBAL)).isEqualTo('"' + "a".repeat(100_000) + "c\"");
    assertThat(causes()).singleElement().asString().contains("the limit is 194560");
  }

  @Test
  void aFailureThatGoesWithABlamedRecordIsPinnedOnNoOther() {
    rig.deploy(
        topology -> {
          Stream<List<String>> words =
              topology
                  .newStream(Rig.STREAM, Decoders.text())
                  .map(line -> List.of(line.split(" ", -1)));
          words.persistentAggregate("total", Aggregators.sum(w -> Long.parseLong(w.get(1))));
          words.each(w -> Rig.split(w.get(0))).persistentAggregate("lines", Aggregators.count());
        });

    rig.send("boom " + Long.MAX_VALUE, "a 0", "a 0", "a 1", "a 2");

    assertThat(rig.value("total", State.GLOBAL)).isEqualTo("3");
    assertThat(causes()).singleElement().asString().contains("boom");
  }

  @ParameterizedTest
  @ValueSource(strings = {"maxBy", "max", "min", "firstN"})
  void aTupleThatCannotBeComparedIsBlamedAlsoWhenItComesFirst(String step) {
    Comparator<String> order = Comparator.comparing(Long::valueOf);
    rig.deploy(
        topology -> {
          Stream<String> in = topology.newStream(Rig.STREAM, Decoders.text());
          Stream<String> picked =
              switch (step) {
                case "max" -> in.max(order);
                case "min" -> in.min(order.reversed());
                case "firstN" -> in.firstN(1, order.reversed());
                default -> in;
              };
          picked.persistentAggregate(
              "most",
              step.equals("maxBy")
                  ? Aggregators.maxBy(order, Codecs.text())
                  : Aggregators.maxBy(Comparator.comparing(String::length), Codecs.text()));
        });

    rig.send("junk", "7", "12");

    assertThat(rig.value("most", State.GLOBAL)).isEqualTo("\"12\"");
    assertThat(rig.deadLetters()).map(l -> l.get("preview").asText()).containsExactly("junk");
  }

  @Test
  void aValueThatItsCodecCannotReadBackIsNeverStored() {
    record Months(Map<YearMonth, Long> totals) {}
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .map(year -> new Months(Map.of(YearMonth.of(Integer.parseInt(year), 1), 1L)))
                .persistentAggregate(
                    "last",
                    Aggregators.reducer(
                        "last",
                        Codecs.json(Months.class),
                        () -> new Months(Map.of()),
                        (before, next) -> next)));

    rig.send("20260");
    rig.send("2026");

    assertThat(rig.value("last", State.GLOBAL)).isEqualTo("{\"totals\":{\"2026-01\":1}}");
    assertThat(causes()).singleElement().asString().contains("cannot read back");
  }

  @Test
  void runawayRecursionOnARecordIsADeadLetter() {
    deployWith(line -> line.equals("deep") ? recurse(line) : line);

    assertThat(rig.send("deep", "flat").applied()).isEqualTo(1);
    assertThat(causes()).containsExactly("java.lang.StackOverflowError");
  }

  @Test
  void aRetryableFailureMakesNoDeadLetterEvenWhenWrapped() {
    deployWith(
        line -> {
          throw new IllegalStateException(new RetryableException("the rates service is down"));
        });

    Outcome outcome = rig.ingest(rig.next("dog"));

    assertThat(outcome.done()).isZero();
    assertThat(outcome.stopped()).contains("the rates service is down");
    assertThat(rig.deadLetters()).isEmpty();
    assertThat(rig.status().get("records").asLong()).isZero();
  }

  @Test
  void aStoreFailureMakesNoDeadLetterEvenWhenUserCodeSwallowsIt() {
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .partitionPersist(
                    "seen",
                    String.class,
                    Codecs.longs(),
                    (state, lines) -> {
                      try {
                        state.get("key");
                      } catch (RuntimeException e) {
                        state.put("key", 0L);
                      }
                    },
                    Storage.opaque()));
    rig.store.beforeGet =
        keys -> {
          if (keys.get(0).partition().contains("#cells#")) {
            throw new StoreException("throttled", null);
          }
        };

    Outcome outcome = rig.ingest(rig.next("dog"));

    assertThat(outcome.done()).isZero();
    assertThat(outcome.stopped()).contains("throttled");
    assertThat(rig.deadLetters()).isEmpty();
    assertThat(rig.status().get("records").asLong()).isZero();
  }

  @Test
  void aBadDeployFailsTheBatchAndTheFixedOneCountsIt() {
    List<Message> batch = rig.next(Collections.nCopies(10, "dog"));
    deployWith(line -> line.substring(9));

    assertStops(() -> rig.ingest(batch), Kind.UNPROCESSABLE, "10 of 10", "StringIndexOutOfBounds");
    assertThat(rig.deadLetters()).isEmpty();

    deployWith(line -> line);
    assertThat(rig.ingest(batch).applied()).isEqualTo(10);
  }

  @Test
  void aDeployWhoseMergeAlwaysFailsFailsTheBatchToo() {
    deployOrderedSums();
    rig.send("a " + Long.MAX_VALUE);
    deployOrderedSums();
    assertStops(
        () -> rig.ingest(rig.next(Collections.nCopies(5_000, "a 1"))),
        Kind.UNPROCESSABLE,
        "overflow");
  }

  @ParameterizedTest(name = "{0} bad, {1} good")
  @CsvSource({"1, 0", "9, 0", "10, 10", "500, 500"})
  void failuresUnderEitherBoundAreDeadLetters(int bad, int good) {
    List<String> lines = new ArrayList<>(Collections.nCopies(bad, "boom"));
    lines.addAll(Collections.nCopies(good, "dog"));

    assertThat(rig.ingest(rig.next(lines)).deadLetters()).isEqualTo(bad);
    assertThat(rig.count("dog")).isEqualTo(good);
  }

  @Test
  void theLimitIsTheTopologysToSetButNeverLetsOneRecordBlock() {
    rig.deploy(Rig.wordCount(s -> s, Storage.runs()).andThen(t -> t.failureLimit(0, 2)));

    assertThat(rig.send("boom").deadLetters()).isEqualTo(1);
    assertStops(() -> rig.send("boom", "boom", "a", "b", "c"), Kind.UNPROCESSABLE, "2 of 5");
    assertThatThrownBy(() -> new Topology("t").failureLimit(0, 1))
        .hasMessageContaining("at least 2");
  }

  @Test
  void anEnvelopeThatWillNotOpenIsOneDeadLetterAndABadRecordInsideOneIsAnother() {
    rig.deploy(
        Rig.wordCount(s -> s.unwrap(Envelopes.sns()).unwrap(Envelopes.lines()), Storage.runs()));

    rig.send("plain", "{\"Type\":\"Notification\",\"Message\":\"dog\\nboom\\ndog\"}");

    assertThat(rig.count("dog")).isEqualTo(2);
    assertThat(rig.deadLetters())
        .map(l -> l.get("preview").asText())
        .containsExactly("plain", "boom");
  }

  private List<String> causes() {
    return rig.deadLetters().stream().map(letter -> letter.get("cause").asText()).toList();
  }

  private void deployWith(Function<String, String> step) {
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .map(step)
                .persistentAggregate("lines", Aggregators.count()));
  }

  private void deploySums() {
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .map(Rig::split)
                .groupBy(words -> words.get(0))
                .persistentAggregate(
                    "sums", Aggregators.sum(words -> Long.parseLong(words.get(1)))));
  }

  private void deployOrderedSums() {
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .map(Rig::split)
                .groupBy(words -> words.get(0))
                .persistentAggregate(
                    "sums",
                    Aggregators.reducer(
                        "sum",
                        Codecs.longs(),
                        () -> 0L,
                        (sum, words) -> Math.addExact(sum, Long.parseLong(words.get(1))))));
  }

  private static String recurse(String line) {
    return line.isEmpty() ? line : recurse(line).trim();
  }

  private static String words(String stem, int count) {
    return IntStream.range(0, count).mapToObj(i -> stem + i).collect(Collectors.joining(" "));
  }
}
