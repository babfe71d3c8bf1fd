package dev.tine.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Windows;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Deploys and closes of a job that is older than its history. */
class SecondYearTest {
  record Use(String customer, Instant time, long tokens) {}

  private final ManualClock clock = new ManualClock(Instant.parse("2026-01-10T00:00:00Z"));
  private final LocalDriver driver = new LocalDriver(job(10, "UTC", true), clock);

  @BeforeEach
  void comeToMarchOfTheSecondYear() {
    use(1);
    clock.advance(Duration.ofDays(420));
    driver.close(Instant.parse("2027-03-01T00:00:00Z"));
  }

  @Test
  void aRefusalThatMustBeForcedNamesAllThatForcingWouldOverride() {
    use(100);
    driver.deploy(job(10, "UTC", false));
    use(0);
    driver.deploy(job(10, "UTC", true));
    driver.deploy(job(3, "UTC", true));
    use(100);
    clock.advance(Duration.ofDays(30));
    Instant april = Instant.parse("2027-04-01T00:00:00Z");

    assertThatThrownBy(() -> driver.close(april))
        .hasMessageContainingAll("has missed records", "`tine rebuild credits`");
    driver.rebuild("credits");
    driver.close(april, true);

    assertThat(driver.outbox())
        .filteredOn(entry -> entry.name().equals("credits"))
        .map(LocalDriver.Entry::value)
        .containsExactly("10", "600");
  }

  @Test
  void aChangeThatNoRebuildCouldFollowIsRefusedAndIngestGoesOn() {
    assertThatThrownBy(() -> driver.deploy(job(10, "Europe/Berlin", true)))
        .hasMessageContainingAll("cannot be rebuilt", "Take the change back");

    use(5);

    assertThat(driver.state("calls").values()).containsExactly(1L, 1L);
  }

  private void use(long tokens) {
    driver.feed(
        "uses",
        "{\"customer\":\"acme\",\"time\":\"%s\",\"tokens\":%s}".formatted(clock.instant(), tokens));
  }

  private static Topology job(long rate, String zone, boolean countsCalls) {
    Topology topology = new Topology("job");
    Stream<Use> uses =
        topology
            .newStream("uses", Decoders.json(Use.class))
            .keepHistory(Use::customer, Use::time, Duration.ofDays(400));
    for (String name : countsCalls ? List.of("credits", "calls") : List.of("credits")) {
      uses.groupBy(Use::customer)
          .window(Windows.months(ZoneId.of(zone)), Use::time)
          .persistentAggregate(
              name, Aggregators.sum(use -> name.equals("calls") ? 1 : use.tokens() * rate))
          .bySubject()
          .acceptLate()
          .emitOnClose(name);
    }
    return topology;
  }
}
