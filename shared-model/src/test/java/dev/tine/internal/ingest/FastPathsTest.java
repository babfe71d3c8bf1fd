package dev.tine.internal.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Topology;
import dev.tine.internal.Host;
import dev.tine.internal.TineException;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Stores;
import dev.tine.rig.Rig;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each shortcut gives what the long way would. */
class FastPathsTest {

  @Test
  void aReplacementCharacterThatWasSentIsText() {
    assertThat(Decoders.text().decode("a\uFFFDb".getBytes(UTF_8))).isEqualTo("a\uFFFDb");
    assertThatThrownBy(() -> Decoders.text().decode(new byte[] {'a', (byte) 0xC3}))
        .hasMessageContaining("offset 1");
  }

  @Test
  void aBadSequenceNumberAfterAGoodOneRefusesTheWholeBatch() {
    Rig rig = Rig.wordCount();

    assertThatThrownBy(() -> rig.ingest(Rig.record("s", "1", "dog"), Rig.record("s", "2x", "dog")))
        .hasMessageContaining("digits with no leading zero");
    assertThat(rig.count("dog")).isZero();
  }

  @Test
  void aSequenceNumberIsAsciiDigitsWithNoLeadingZero() {
    for (String good : List.of("0", "10", "9".repeat(129))) {
      assertThat(ingest(good).applied()).isEqualTo(1);
    }
    for (String bad : List.of("", "00", "01", "-1", "1 ", "1/", "1:", "\u0661")) {
      assertThatThrownBy(() -> ingest(bad))
          .isInstanceOf(TineException.class)
          .hasMessageContaining("A sequence number is");
    }
  }

  private static Outcome ingest(String sequenceNumber) {
    Topology topology = new Topology("t");
    topology
        .newStream("s", Decoders.text())
        .groupBy(word -> word)
        .persistentAggregate("counts", Aggregators.count());

    return new Ingestor(
            Plan.of(topology),
            Stores.of(new MemoryStore(), new MemoryFileStore()),
            Host.system(),
            Deploy.of("test"))
        .ingest(
            "s",
            List.of(
                new Message(
                    new Identity.InLog("stream", "shard", sequenceNumber, 0), 0, Bytes.of("a"))),
            Long.MAX_VALUE);
  }
}
