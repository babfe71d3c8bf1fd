package dev.tine.testing;

import static dev.tine.Aggregators.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Decoders;
import dev.tine.Topology;
import dev.tine.Windows;
import dev.tine.internal.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the examples of a history in docs/api.md, and of corrections in docs/testing.md. */
class DriverOperationsTest {
  private static final Instant FEBRUARY = Instant.parse("2026-02-10T00:00:00Z");
  private static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");

  record Use(String customer, long tokens, Instant time) {}

  private static Topology credits(long rate) {
    Topology topology = new Topology("credits");
    topology
        .newStream("uses", Decoders.json(Use.class))
        .keepHistory(Use::customer, Use::time, Duration.ofDays(400))
        .groupBy(Use::customer)
        .window(Windows.months(ZoneOffset.UTC), Use::time)
        .persistentAggregate("credits", sum(use -> use.tokens() * rate))
        .bySubject()
        .acceptLate()
        .emitWhen("quota", (key, total) -> total >= 800)
        .emitOnClose("invoice");
    return topology;
  }

  private static String use(long tokens) {
    return Json.write(new Use("acme", tokens, FEBRUARY.plusSeconds(tokens)));
  }

  @Test
  void mendsDisputesClosesAndErases() {
    LocalDriver driver = new LocalDriver(credits(10), new ManualClock(MARCH));
    driver.feed("uses", use(7), use(5));

    driver.deploy(credits(3));
    assertThat(driver.dryRun("credits"))
        .containsExactly(new LocalDriver.Change("[\"acme\",\"2026-02\"]", "120", "36"));
    assertThat(driver.rebuild("credits")).isEmpty();
    assertThat(driver.cancel(driver.events("acme").get(0).ref())).isEmpty();
    assertThat(driver.close(MARCH)).isEmpty();

    assertThat(driver.outbox()).map(LocalDriver.Entry::value).containsExactly("21");
    assertThat(driver.events("acme", FEBRUARY, FEBRUARY.plusSeconds(7)))
        .singleElement()
        .matches(event -> event.cancelled() && event.record().equals(use(5)));

    driver.deploy(InFiles.states(credits(1), "credits"));
    driver.rebuild("credits");
    driver.close(MARCH);
    assertThat(driver.outbox()).map(LocalDriver.Entry::value).containsExactly("21", "-14");
    assertThat(driver.state("credits").values()).containsExactly(7L);

    assertThat(driver.erase("acme")).isNotEmpty();
    assertThat(driver.state("credits")).isEmpty();
    assertThat(driver.outbox()).isEmpty();
  }

  @Test
  void aDeployKeepsTheTopologysName() {
    Topology other = new Topology("other");
    other.newStream("uses", Decoders.text());

    assertThatThrownBy(() -> new LocalDriver(credits(1)).deploy(other))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("'credits'");
  }

  @Test
  void faultsChangeNothingInATopologyWithAHistory() {
    FaultSimulation.check(
        () -> credits(3), "uses", List.of(use(1), use(10), use(100), "broken"), 50, MARCH);
  }
}
