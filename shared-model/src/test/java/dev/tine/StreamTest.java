package dev.tine;

import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.sum;
import static dev.tine.Decoders.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.ingest.Message;
import dev.tine.internal.plan.Plan;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class StreamTest {
  @Test
  void stepsThatTakeAWholeBatchAnswerInOrder() {
    assertThat(drpc("b c a c", words -> words.firstN(2, Comparator.reverseOrder())))
        .isEqualTo("[[\"c\"],[\"c\"]]");
    assertThat(drpc("b c a", words -> words.min(Comparator.comparing(String::length))))
        .isEqualTo("[[\"a\"]]");
    assertThat(drpc("bb c", words -> words.max(Comparator.comparing(String::length))))
        .isEqualTo("[[\"bb\"]]");
    assertThat(drpc("b a b", words -> words.groupBy(w -> w).aggregate(count())))
        .isEqualTo("[[\"b\",2],[\"a\",1]]");
  }

  @Test
  @SuppressWarnings("UnusedMethod") // The key's codec calls the accessor.
  void keysThatAreStoredAlikeAddUpWhateverTheirEqualsSays() {
    record Name(String text) {
      @Override
      public String text() {
        return text.toLowerCase(Locale.ROOT);
      }
    }
    Rig rig =
        new Rig(
            topology ->
                topology
                    .newStream(Rig.STREAM, text())
                    .groupBy(Name::new, Name.class)
                    .persistentAggregate("names", count()));

    rig.send("Dog", "dog", "DOG");

    assertThat(rig.value("names", "dog")).isEqualTo("3");
  }

  @Test
  void noTuplesGiveACombinersZeroButNoGroupAndNoMinimum() {
    assertThat(drpc("a", words -> words.filter(w -> false).aggregate(count()))).isEqualTo("[[0]]");
    assertThat(drpc("a", words -> words.filter(w -> false).groupBy(w -> w).aggregate(count())))
        .isEqualTo("[]");
    assertThat(drpc("a", words -> words.filter(w -> false).min(Comparator.naturalOrder())))
        .isEqualTo("[]");
  }

  @Test
  void joinsPairEveryMatchAndPadTheUnmatchedWithNull() {
    String args = "L1 L1 L2 R1 R3";

    assertThat(drpc(args, w -> side(w, "L").join(side(w, "R"), l -> l, r -> r, (l, r) -> l + r)))
        .isEqualTo("[[\"11\"],[\"11\"]]");
    assertThat(
            drpc(args, w -> side(w, "L").leftJoin(side(w, "R"), l -> l, r -> r, (l, r) -> l + r)))
        .isEqualTo("[[\"11\"],[\"11\"],[\"2null\"]]");
    assertThat(
            drpc(args, w -> side(w, "L").outerJoin(side(w, "R"), l -> l, r -> r, (l, r) -> l + r)))
        .isEqualTo("[[\"11\"],[\"11\"],[\"2null\"],[\"null3\"]]");
  }

  @Test
  void aStepWithTwoReadersRunsOnce() {
    List<String> seen = new ArrayList<>();

    String reply =
        drpc(
            "a b",
            words -> {
              Stream<String> once = words.peek(seen::add);
              return once.merge(once.map(word -> word + "!"));
            });

    assertThat(reply).isEqualTo("[[\"a\"],[\"b\"],[\"a!\"],[\"b!\"]]");
    assertThat(seen).containsExactly("a", "b");
  }

  @Test
  void mergedSourcesFeedOneStateAndABatchRunsOnlyWhatItReaches() {
    Rig rig =
        new Rig(
            topology -> {
              Source<String> in = topology.newStream(Rig.STREAM, text());
              Source<String> other = topology.newStream("other", text());
              in.merge(other).persistentAggregate("both", count());
              other.aggregate(count()).persistentAggregate("batches", count());
            });

    rig.send("a", "b");
    rig.ingestor.ingest("other", List.of(Rig.queued("m", "c")), rig.deadline());

    assertThat(List.of(rig.value("both", State.GLOBAL), rig.value("batches", State.GLOBAL)))
        .containsExactly("3", "1");
  }

  @Test
  void aQueryDuringIngestSeesStateAsOfBeforeTheBatch() {
    Rig rig =
        new Rig(
            topology -> {
              Stream<String> words = topology.newStream(Rig.STREAM, text()).parallelismHint(8);
              State<String, Long> counts =
                  words.groupBy(w -> w).persistentAggregate("counts", count());
              words.stateQuery(counts).filterNull().persistentAggregate("before", sum());
            });

    rig.send("a", "a");
    rig.send("a", "a", "a");

    assertThat(rig.value("before", State.GLOBAL)).isEqualTo("6");
  }

  @Test
  void newValuesIncludeWhatAnEarlierDeployAddedAndReachAStateOnce() {
    Rig rig = Rig.wordCount();
    rig.store.before(
        Rig::isCommit,
        commit ->
            rig.newIngestor().ingest(Rig.STREAM, List.of(Rig.queued("m", "a")), rig.deadline()));
    rig.send("a");
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, text())
                .groupBy(w -> w)
                .persistentAggregate("counts", count(), Storage.opaque())
                .newValuesStream()
                .persistentAggregate("emitted", sum(Keyed::value)));
    List<Message> batch = rig.next("a");

    rig.dieBefore(Rig::isCommit, batch);
    rig.ingest(batch);

    assertThat(rig.value("emitted", State.GLOBAL)).isEqualTo("3");
  }

  @Test
  void anUpdaterSeesItsOwnChangesAndIsAppliedOnceWithoutTheRecordsThatItRejects() {
    BiConsumer<MapState<String, Long>, List<String>> toggle =
        (state, words) -> {
          for (String word : words) {
            if (state.get(word) == null) {
              state.put(word, 10L / word.length());
            } else {
              state.remove(word);
            }
          }
        };
    Rig rig =
        new Rig(
            t ->
                t.newStream(Rig.STREAM, text())
                    .partitionPersist("on", String.class, Codecs.longs(), toggle));
    rig.send("a", "bb");
    List<Message> batch = rig.next("a", "c", "", "c", "d");

    rig.dieBefore(Rig::isCommit, batch);
    assertThat(rig.ingest(batch).deadLetters()).isEqualTo(1);

    assertThat(rig.queries.keys("on", List.of("a", "bb", "c", "d")))
        .isEqualTo("{\"a\":null,\"bb\":5,\"c\":null,\"d\":10}");
  }

  @Test
  void aStepThatChangesItsInputDoesNotSeeTheChangeOnASecondRun() {
    Rig rig =
        new Rig(
            topology ->
                topology
                    .newStream(Rig.STREAM, Decoders.bytes())
                    .map(bytes -> (long) (bytes[0]++ - '0'))
                    .persistentAggregate("sum", sum()));

    rig.send("1", "", "2");

    assertThat(rig.value("sum", State.GLOBAL)).isEqualTo("3");
  }

  @Test
  void whatCouldNeverWorkIsRefusedWhereItIsDeclared() {
    Topology topology = new Topology("job");
    Source<String> a = topology.newStream("a", text());
    Source<String> b = topology.newStream("b", text());
    Stream<String> drpc = topology.newDrpcStream("f");
    State<String, Long> state = a.persistentAggregate("s", count());

    assertThatThrownBy(() -> a.outerJoin(b, x -> x, y -> y, (x, y) -> x))
        .hasMessageContaining("could never match");
    assertThatThrownBy(() -> drpc.merge(a)).hasMessageContaining("cannot merge");
    assertThatThrownBy(() -> drpc.persistentAggregate("t", count()))
        .hasMessageContaining("only reads");
    assertThatThrownBy(() -> b.persistentAggregate("s", count()))
        .hasMessageContaining("'s' already");
    assertThatThrownBy(a::transactional).hasMessageContaining("before its first step");
    assertThatThrownBy(() -> b.nonTransactional().dedupeBy(x -> x, Duration.ofDays(1)))
        .hasMessageContaining("no identity");
    assertThatThrownBy(() -> topology.newStream("a#b", text()))
        .hasMessageContaining("cannot name a stream");
    assertThatThrownBy(() -> a.parallelismHint(65)).hasMessageContaining("from 1 to 64");
    assertThatThrownBy(() -> new Topology("other").newDrpcStream("f").stateQuery(state))
        .hasMessageContaining("another topology");
    assertThatThrownBy(() -> Plan.of(new Topology("empty"))).hasMessageContaining("no stream");
  }

  private static Stream<String> side(Stream<String> words, String side) {
    return words.filter(word -> word.startsWith(side)).map(word -> word.substring(1));
  }

  private static String drpc(String args, Function<Stream<String>, Stream<?>> steps) {
    Rig rig =
        new Rig(
            topology -> {
              topology.newStream(Rig.STREAM, text());
              assertThat(steps.apply(topology.newDrpcStream("f").each(Rig::split))).isNotNull();
            });
    return rig.queries.drpc("f", args);
  }
}
