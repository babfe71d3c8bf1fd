package dev.tine;

import static dev.tine.Aggregators.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Ticks.Tick;
import dev.tine.internal.operate.Operations;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Exchanger;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The search for a result that kills the function neither blames nor holds up any other. */
class HealthyResultsTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private Consumer<String> onResult = text -> {};
  private int rows;

  @Test
  void sweepsThatOverlapWhileAServiceHangsMakeNoDeadLetter() throws Exception {
    Rig rig = new Rig(this::windows);
    rig.send("a 1");
    rig.now += Duration.ofHours(2).toMillis();
    Exchanger<String> service = new Exchanger<>();
    Map<Thread, Exchanger<String>> answers = new ConcurrentHashMap<>();
    onResult =
        text -> {
          meet(service);
          meet(answers.get(Thread.currentThread()));
          throw new RetryableException("The service has not answered.");
        };

    Runnable endOfEarlier = () -> {};
    for (int sweeps = 0; sweeps < 10 && rig.deadLetters().isEmpty(); sweeps++) {
      Exchanger<String> answer = new Exchanger<>();
      FutureTask<Void> sweep =
          new FutureTask<>(
              () -> {
                answers.put(Thread.currentThread(), answer);
                try {
                  sweep(rig);
                } finally {
                  meet(service);
                }
              },
              null);
      new Thread(sweep).start();
      meet(service);
      rig.now += 10_000;
      endOfEarlier.run();
      rig.now += 50_000;
      endOfEarlier =
          () -> {
            meet(answer);
            meet(service);
            assertThatThrownBy(sweep::get).hasMessageContaining("not answered");
          };
    }
    assertThat(rig.deadLetters()).isEmpty();
    endOfEarlier.run();
    onResult = text -> {};
    sweep(rig);

    assertThat(rig.value("out", State.GLOBAL)).isEqualTo("1");
    assertThat(rig.status().get("held")).isEmpty();
  }

  @Test
  void theNextResultIsNotBlamedForTheMemoryOfOneThatAnotherSweepHasSetAside() {
    Rig rig = new Rig(this::windows);
    rig.send("a 1", "b 1");
    rig.now += Duration.ofHours(2).toMillis();
    int[] tries = {0};
    onResult =
        text -> {
          if (text.equals("a")) {
            if (++tries[0] == 1) {
              onResult = onResult.andThen(other -> askForRetryOnce());
            }
            throw new OutOfMemoryError();
          }
        };
    // The other sweep comes just before this one's dead letter, and is held up on the next result.
    rig.store.before(
        item -> Rig.isCommit(item) && tries[0] > 1,
        put -> assertThatThrownBy(() -> sweep(rig)).hasMessageContaining("Later"));

    sweep(rig);

    assertThat(rig.deadLetters()).hasSize(1);
    assertThat(rig.value("out", State.GLOBAL)).isEqualTo("1");
  }

  private void askForRetryOnce() {
    onResult = text -> {};
    throw new RetryableException("Later.");
  }

  @Test
  void aCodecMayGiveOtherBytesEachTime() {
    Codec<Tick> json = Codecs.json(Tick.class);
    Rig[] rig = new Rig[1];
    Codec<Tick> salted =
        new Codec<>() {
          private byte salt;

          @Override
          public String name() {
            return "salted";
          }

          @Override
          public byte[] encode(Tick tick) {
            rig[0].now += 1_000;
            byte[] plain = json.encode(tick);
            byte[] bytes = Arrays.copyOf(plain, plain.length + 1);
            bytes[plain.length] = salt++;
            return bytes;
          }

          @Override
          public Tick decode(byte[] bytes) {
            return json.decode(Arrays.copyOf(bytes, bytes.length - 1));
          }
        };
    rig[0] = new Rig(topology -> joinTable(topology, Rig.STREAM, salted));
    rig[0].send("a 1");
    rig[0].now += Duration.ofHours(2).toMillis();

    sweep(rig[0]);

    assertThat(rig[0].deadLetters())
        .singleElement()
        .satisfies(letter -> assertThat(letter.get("cause").asText()).contains("wait"));
  }

  @Test
  void aStepGetsAPageThoughAnEarlierOneHasUsedUpTheTime() {
    Rig rig =
        new Rig(
            topology -> {
              windows(topology);
              joinTable(topology, "other", Codecs.json(Tick.class));
            });
    rig.send("a 1");
    rig.ingestor.ingest("other", List.of(Rig.queued("1", "b 1")), rig.deadline());
    rig.now += Duration.ofHours(2).toMillis();
    onResult = text -> rig.now += 61_000;

    sweep(rig);

    assertThat(rig.deadLetters()).hasSize(1);
  }

  @Test
  void aSweepGetsItsTurnThoughATableKeepsLettingRecordsGo() {
    Rig rig = new Rig(topology -> joinTable(topology, Rig.STREAM, Codecs.json(Tick.class)));
    rig.send(Rig.words("k", 0, 100).stream().map(key -> key + " 1").toArray(String[]::new));
    addRowAfterEachCommit(rig);

    sweep(rig);

    assertThat(rows).isLessThan(20);
    assertThat(Integer.parseInt(rig.value("joined", State.GLOBAL))).isPositive();
  }

  /** Each row's batch is slower to give what it lets go than the sweep is to look. */
  private void addRowAfterEachCommit(Rig rig) {
    rig.store.after(
        Rig::isCommit,
        put -> {
          rig.now += 1_000;
          onResult =
              text -> {
                throw new RetryableException("Later.");
              };
          String key = "k" + rows++;
          rig.newIngestor().ingest("table", List.of(Rig.queued(key, key)), rig.deadline());
          onResult = text -> {};
          addRowAfterEachCommit(rig);
        });
  }

  private void windows(Topology topology) {
    ticks(topology, Rig.STREAM)
        .groupBy(Tick::key)
        .window(Windows.tumbling(MINUTE), Tick::time)
        .finalAggregate("open", count())
        .peek(result -> onResult.accept(result.key().key()))
        .persistentAggregate("out", count());
  }

  private void joinTable(Topology topology, String stream, Codec<Tick> codec) {
    State<String, Long> table =
        topology
            .newStream("table", Decoders.text())
            .groupBy(key -> key)
            .persistentAggregate("table", count());
    ticks(topology, stream)
        .groupBy(Tick::key)
        .joinSide("waiting", Tick::time, codec)
        .joinTable(table, MINUTE, (tick, value) -> tick.key())
        .peek(key -> onResult.accept(key))
        .persistentAggregate("joined", count());
  }

  private static Source<Tick> ticks(Topology topology, String name) {
    return topology.newStream(name, Tick::decode).watermark(Tick::time, Ticks.LAG);
  }

  private static void sweep(Rig rig) {
    new Operations(rig.newIngestor()).sweep(rig.deadline());
  }

  private static void meet(Exchanger<String> other) {
    try {
      var unused = other.exchange("");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
