package dev.tine.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Topology;
import dev.tine.testing.Tariff.Meter;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class BillingSimulationTest {
  static LongStream seeds() {
    long first = Long.getLong("tine.firstSeed", 0);
    return LongStream.range(first, first + Long.getLong("tine.billingSeeds", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyInvoiceOfTwoYearsIsTheModels(long seed) {
    BillingSimulation.checkSeed(Tariff.FULL, seed);
  }

  @ParameterizedTest
  @EnumSource
  void anEngineWithAKnownFaultIsCaught(WrongInvoice fault) {
    assertThat(fault.failure(Set.of(fault.rule)))
        .hasValueSatisfying(found -> System.out.println(fault + ": " + found));
  }

  @ParameterizedTest
  @EnumSource
  @EnabledIfSystemProperty(named = "tine.billingSeeds", matches = ".+")
  void theRealEngineComesThroughTheSeedThatShowsAFault(WrongInvoice fault) {
    BillingSimulation.checkSeed(fault.job, fault.seed);
  }

  @Test
  void aJobThatBreaksItsContractIsReportedWithTheSameStepsInEveryRun() {
    Overcharging job = new Overcharging(Tariff.of(List.of(Meter.FEES)));

    assertThatThrownBy(() -> BillingSimulation.check(job, 1))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("Seed 0", "The entries of fees", "the model has", "send by")
        .satisfies(
            first ->
                assertThatThrownBy(() -> BillingSimulation.checkSeed(job, 0))
                    .hasMessage(first.getMessage()));
  }

  /** Its model says that all is free. */
  private record Overcharging(Tariff tariff) implements BillingJob<Trade> {
    @Override
    public Topology topology() {
      return tariff.topology();
    }

    @Override
    public Trade event(String id, String subject, Instant time, RandomGenerator random) {
      return tariff.event(id, subject, time, random);
    }

    @Override
    public List<Trade> terms(String subject, Instant now, RandomGenerator random) {
      return tariff.terms(subject, now, random);
    }

    @Override
    public List<Trade> prices(Instant now, RandomGenerator random) {
      return tariff.prices(now, random);
    }

    @Override
    public String stream(Trade record) {
      return tariff.stream(record);
    }

    @Override
    public String text(Trade record) {
      return tariff.text(record);
    }

    @Override
    public List<Line> bill(List<Counted<Trade>> records, Instant until) {
      return List.of();
    }
  }
}
