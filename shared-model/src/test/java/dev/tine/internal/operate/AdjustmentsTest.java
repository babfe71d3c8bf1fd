package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.FEBRUARY;
import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.MAY;
import static dev.tine.internal.operate.Billing.REOPEN;
import static dev.tine.internal.operate.Billing.use;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.GroupedStream;
import dev.tine.Windowed;
import dev.tine.Windows;
import dev.tine.internal.json.Json;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.operate.Billing.Use;
import dev.tine.rig.Rig;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

/** After every close, a key's entries add up to its value. */
class AdjustmentsTest {
  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "CACHE")
  void eachClosedKeyGetsOneEntry(Place place) {
    Billing billing = new Billing(place, state -> state.emitOnClose("invoice"));
    billing.rig.send(
        IntStream.range(0, 2_400)
            .mapToObj(n -> use("c" + n / 3, n, 1 + n % 3))
            .toArray(String[]::new));

    assertThat(billing.close(FEBRUARY).counts().handled()).isEqualTo(800);
    assertThat(billing.close(MARCH).counts().handled()).isEqualTo(800);
    assertThat(billing.close(MARCH).counts().handled()).isZero();

    assertThat(billing.outbox())
        .hasSize(1_600)
        .doesNotHaveDuplicates()
        .contains("invoice [\"c7\",\"2026-02\"] 22")
        .noneMatch(entry -> entry.contains("2026-03"));
    assertThat(billing.rig.sent).hasSize(1_600);
  }

  @Test
  void aLaterEntryHasTheDifferenceTheTotalAndItsSubjectsLines() {
    Billing billing = new Billing(Place.RUNS, Billing::invoiced);
    billing.rig.send(use("acme", 5, 1));
    long first = billing.close(FEBRUARY).id();
    billing.rig.send(use("acme", 2, 1), use("acme", 30, 2), use("bolt", 1, 2));

    long second = billing.close(MARCH).id();

    String form =
        "\"name\":\"invoice\",\"key\":[\"%1$s\",\"2026-0%2$s\"],\"value\":%3$s,\"subject\":\"%1$s\",\"close\":%4$s,\"lines\":%5$s}";
    assertThat(billing.rig.sent)
        .map(message -> message.replaceFirst("\\{\"id\":\"[0-9a-f]{32}\",", ""))
        .containsExactly(
            form.formatted("acme", 1, 5, first, 1),
            form.formatted("acme", 1, "2,\"total\":7,\"adjustment\":true", second, 2),
            form.formatted("acme", 2, 30, second, 2),
            form.formatted("bolt", 2, 1, second, 1));
    assertThat(billing.entries()).map(entry -> entry.get("id")).doesNotHaveDuplicates();
    assertThat(Rig.pages(cursor -> billing.rig.queries.history().outbox("bolt", cursor)))
        .map(entry -> entry.get("value").asLong())
        .containsExactly(1L);
  }

  @Test
  void decimalsAndLargeNumbersDifferExactlyAndAnyOtherValueIsReplaced() {
    Billing billing = new Billing(Place.RUNS, Billing::invoiced);
    billing.deploy(
        uses -> {
          GroupedStream<Windowed<String>, Use> months =
              uses.groupBy(Use::customer).window(billing.months, Use::time);
          months
              .persistentAggregate(
                  "cost", Aggregators.decimalSum(use -> BigDecimal.valueOf(use.tokens(), 2)))
              .acceptLate()
              .emitOnClose("cost");
          months
              .persistentAggregate(
                  "last", Aggregators.max(use -> "t" + use.tokens(), Codecs.text()))
              .acceptLate()
              .emitOnClose("last");
        });
    billing.rig.send(use("acme", 10, 2));
    billing.close(MARCH);

    billing.rig.send(use("acme", 9_007_199_254_740_993L, 2));
    billing.close(MARCH);

    assertThat(billing.values())
        .containsExactly(
            "\"0.1\"",
            "\"90071992547409.93\"",
            "10",
            "9007199254740993",
            "\"t10\"",
            "\"t9007199254740993\"");
  }

  @Test
  void aKeyThatARebuildRemovesIsCreditedOnceAndBilledAgainIfItReturns() {
    Billing billing = new Billing(Place.RUNS, Billing::invoiced);
    billing.rig.send(use("acme", 500, 2));
    billing.close(MARCH);

    billing.months = Windows.months(ZoneOffset.UTC, 20);
    billing.deploy();
    billing.rebuild("credits");
    billing.close(MARCH);
    billing.close(MARCH);
    assertThat(billing.values()).containsExactlyInAnyOrder("500", "-500", "500");

    billing.months = Windows.months(ZoneOffset.UTC);
    billing.deploy();
    billing.rebuild("credits");
    billing.close(MARCH);
    assertThat(issued(billing)).isEqualTo(Map.of("[\"acme\",\"2026-02\"]", 500L));
  }

  @Test
  void aFrozenWindowThatIsReopenedIsAdjusted() {
    Billing billing = new Billing(Place.RUNS, state -> state.emitOnClose("invoice"));
    billing.rig.send(use("acme", 5, 2));
    billing.close(MARCH);
    billing.deploy(3);

    billing.rebuild("credits", REOPEN);
    billing.close(MARCH);

    assertThat(billing.values()).containsExactly("5", "10");
  }

  @Test
  void anEraseRetiresAKeyAndIssuesNothing() {
    Billing billing = new Billing(Place.RUNS, Billing::invoiced);
    billing.rig.send(use("acme", 5, 2));
    billing.close(MARCH);

    billing.erase("acme");
    billing.close(MARCH);

    assertThat(billing.outbox()).isEmpty();
    assertThat(billing.rig.sent).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"RUNS,1", "RUNS,2", "OPAQUE,3", "TRANSACTIONAL,4", "APART,5", "FILES,6"})
  void entriesAddUpToAPlainModelThroughAnyLifeCycle(Place place, long seed) {
    Billing billing = new Billing(place, Billing::invoiced, Rig.TINY);
    billing.waitUntil(MAY);
    SplittableRandom random = new SplittableRandom(seed);
    List<Use> counted = new ArrayList<>();
    long rate = 1;
    int closed = 1;
    for (int step = 1; step <= 80; step++) {
      int dice = random.nextInt(20);
      String customer = "c" + random.nextInt(3);
      if (dice < 10 || counted.isEmpty()) {
        Use use = new Use(customer, "m", step, month(1 + random.nextInt(4)));
        billing.rig.send(Json.write(use));
        counted.add(use);
      } else if (dice < 13) {
        Use use = counted.remove(random.nextInt(counted.size()));
        billing.cancel(use.customer(), use.tokens());
      } else if (dice < 14) {
        billing.erase(customer);
        counted.removeIf(use -> use.customer().equals(customer));
      } else if (dice < 16) {
        rate = 1L + random.nextInt(5);
        billing.deploy(rate);
        billing.rebuild("credits");
      } else {
        closed = Math.min(5, closed + random.nextInt(2));
        billing.close(month(closed));
        assertThat(issued(billing))
            .as("step %s", step)
            .isEqualTo(due(counted, rate, month(closed)));
      }
    }
  }

  private static Instant month(int number) {
    return Instant.parse("2026-0" + number + "-01T00:00:00Z");
  }

  private static Map<String, Long> due(List<Use> counted, long rate, Instant before) {
    return counted.stream()
        .filter(use -> use.time().isBefore(before))
        .collect(
            Collectors.groupingBy(
                use -> Json.write(List.of(use.customer(), use.time().toString().substring(0, 7))),
                Collectors.summingLong(use -> use.tokens() * rate)));
  }

  /** For each key, the sum of its entries, unless that is 0. */
  private static Map<String, Long> issued(Billing billing) {
    Map<String, Long> sums = new TreeMap<>();
    billing
        .entries()
        .forEach(
            entry ->
                sums.merge(entry.get("key").toString(), entry.get("value").asLong(), Long::sum));
    sums.values().removeIf(sum -> sum == 0);
    return sums;
  }
}
