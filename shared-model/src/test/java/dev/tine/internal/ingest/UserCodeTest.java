package dev.tine.internal.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Codec;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Topology;
import dev.tine.internal.store.StoreException;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How often the user's code runs. */
class UserCodeTest {
  private final AtomicInteger decoded = new AtomicInteger();
  private final AtomicInteger stepped = new AtomicInteger();
  private final AtomicInteger pricesDecoded = new AtomicInteger();
  private final Rig rig = new Rig(this::declare);

  @BeforeEach
  void setPrices() {
    rig.ingestor.ingest(
        "prices", List.of(Rig.queued("p1", "api"), Rig.queued("p2", "disk")), rig.deadline());
    pricesDecoded.set(0);
  }

  @Test
  void aRecordIsDecodedOnceAndALookedUpValueOnceInABatch() {
    rig.ingest(rig.next(uses()));

    assertThat(List.of(decoded.get(), stepped.get(), pricesDecoded.get()))
        .containsExactly(100, 100, 2);
    assertThat(rig.value("cost", State.GLOBAL)).isEqualTo("350");
  }

  @Test
  void aSecondRunThatLeavesOutAFailedRecordGetsNewTuplesAndTheSameLookups() {
    List<String> uses = new ArrayList<>(uses());
    uses.add(50, "unknown e");

    assertThat(rig.ingest(rig.next(uses)).deadLetters()).isEqualTo(1);
    assertThat(List.of(decoded.get(), pricesDecoded.get())).containsExactly(201, 2);
  }

  @Test
  void aCommitThatLosesItsTxidOrFailsIsTriedAgainWithNoneOfTheUsersCode() {
    AtomicInteger tries = new AtomicInteger();
    AtomicBoolean inRival = new AtomicBoolean();
    rig.store.beforePut =
        put -> {
          if (Rig.isCommit(put.item()) && !inRival.get() && tries.incrementAndGet() <= 6) {
            if (tries.get() % 2 == 0) {
              throw new StoreException("throttled", null);
            }
            inRival.set(true);
            rig.newIngestor()
                .ingest("other", List.of(Rig.queued("m" + tries, "x")), rig.deadline());
            inRival.set(false);
          }
        };

    Outcome outcome = rig.ingest(rig.next(uses()));

    assertThat(outcome.retries()).isPositive();
    assertThat(List.of(decoded.get(), stepped.get(), pricesDecoded.get()))
        .containsExactly(100, 100, 2);
    assertThat(rig.value("cost", State.GLOBAL)).isEqualTo("350");
  }

  @Test
  void aRivalWithOneOfItsEventIdsMakesTheRestRunOnceMore() {
    rig.store.before(
        Rig::isCommit,
        commit ->
            rig.newIngestor()
                .ingest(Rig.STREAM, List.of(Rig.queued("m", uses().get(0))), rig.deadline()));

    assertThat(rig.ingest(rig.next(uses())).duplicates()).isEqualTo(1);
    assertThat(List.of(decoded.get(), stepped.get())).containsExactly(200, 200);
    assertThat(rig.value("cost", State.GLOBAL)).isEqualTo("350");
  }

  @Test
  void aLookedUpValueOfSeveralChangesIsNotDecodedForEachRecordOfTheHistory() {
    rig.ingestor.ingest("prices", List.of(Rig.queued("p3", "api")), rig.deadline());
    pricesDecoded.set(0);

    rig.ingest(rig.next(uses()));

    assertThat(pricesDecoded.get()).isLessThan(10);
  }

  private static List<String> uses() {
    return IntStream.range(0, 100).mapToObj(i -> (i % 2 == 0 ? "api e" : "disk e") + i).toList();
  }

  /** A use is a meter and an event id. A meter's price is the length of its name. */
  private void declare(Topology topology) {
    State<String, Long> prices =
        topology
            .newStream("prices", Decoders.text())
            .groupBy(meter -> meter)
            .persistentAggregate(
                "prices",
                Aggregators.combiner(
                    "price", new Counting(), meter -> (long) meter.length(), Math::max, () -> 0L));
    topology.newStream("other", Decoders.text()).persistentAggregate("others", Aggregators.count());
    topology
        .newStream(
            Rig.STREAM,
            record -> {
              decoded.incrementAndGet();
              return Rig.split(new String(record, UTF_8));
            })
        .refuseAhead(use -> Rig.START, Duration.ofHours(1))
        .dedupeBy(use -> use.get(1), Duration.ofDays(1))
        .keepHistory(use -> use.get(0), use -> Rig.START, Duration.ofDays(1))
        .peek(use -> stepped.incrementAndGet())
        .lookup(prices, use -> use.get(0), (use, price) -> price.longValue())
        .persistentAggregate("cost", Aggregators.sum());
  }

  private final class Counting implements Codec<Long> {
    @Override
    public String name() {
      return "price";
    }

    @Override
    public byte[] encode(Long value) {
      return Codecs.longs().encode(value);
    }

    @Override
    public Long decode(byte[] bytes) {
      pricesDecoded.incrementAndGet();
      return Codecs.longs().decode(bytes);
    }
  }
}
