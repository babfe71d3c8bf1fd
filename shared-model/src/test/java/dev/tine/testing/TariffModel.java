package dev.tine.testing;

import dev.tine.Versions;
import dev.tine.Window;
import dev.tine.Windows;
import dev.tine.testing.BillingJob.Counted;
import dev.tine.testing.BillingJob.Line;
import dev.tine.testing.Tariff.Meter;
import dev.tine.testing.Trade.Fee;
import dev.tine.testing.Trade.Price;
import dev.tine.testing.Trade.Terms;
import dev.tine.testing.Trade.Use;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What a {@link Tariff} bills, in plain collections. Of the engine it uses only the calendar. */
final class TariffModel {
  private final Tariff tariff;
  private final List<Line> lines = new ArrayList<>();
  private final List<Counted<Trade>> byArrival;
  private final Map<Use, Long> fees = new HashMap<>();

  TariffModel(Tariff tariff, List<Counted<Trade>> records) {
    this.tariff = tariff;
    this.byArrival = records.stream().sorted(Comparator.comparing(Counted::arrived)).toList();
    long fee = 0;
    for (Counted<Trade> counted : records) {
      if (counted.record() instanceof Fee set) {
        fee = set.cents();
      } else if (counted.record() instanceof Use use) {
        fees.put(use, fee);
      }
    }
  }

  List<Line> bill(Instant until) {
    Versions<Price> prices = versions(Price.class, any -> true, Price::since);
    byArrival.stream()
        .map(Counted::record)
        .filter(Use.class::isInstance)
        .map(Use.class::cast)
        .collect(Collectors.groupingBy(Use::customer))
        .forEach(
            (customer, uses) -> {
              Windows periods =
                  versions(Terms.class, terms -> terms.customer().equals(customer), Terms::since)
                      .periods(Terms::periods);
              by(periods, uses)
                  .forEach((period, some) -> billPeriod(customer, period, some, prices));
              by(Tariff.MONTHS, uses).forEach((month, some) -> billMonth(customer, month, some));
              by(tariff.peakMonths(), uses)
                  .forEach(
                      (month, some) ->
                          add(
                              Meter.PEAK,
                              List.of(customer, month.name()),
                              month,
                              some.stream().mapToLong(Use::gb).max().orElseThrow()));
              billStorage(customer, periods, uses, until);
            });
    return lines;
  }

  private void billPeriod(String customer, Window period, List<Use> uses, Versions<Price> prices) {
    List<String> key = keyOf(customer, period);
    for (Use use : uses) {
      long cents = use.tokens() * tariff.rate() + Price.orFree(prices.at(use.time()));
      add(Meter.CREDITS, key, period, cents);
    }
    add(Meter.SEATS, key, period, uses.stream().map(Use::user).distinct().count());
  }

  private void billMonth(String customer, Window month, List<Use> uses) {
    List<String> key = List.of(customer, month.name());
    for (Use use : uses) {
      add(Meter.FEES, key, month, fees.get(use) * tariff.rate());
      add(Meter.EXPIRING, key, month, new Tariff.Calls(1, use.gb()));
      add(Meter.FROZEN, key, month, 1);
    }
  }

  private void billStorage(String customer, Windows periods, List<Use> uses, Instant until) {
    TreeMap<Instant, Long> levels = new TreeMap<>();
    uses.forEach(use -> levels.put(use.time(), use.gb()));
    for (Instant start = levels.firstKey(); start.isBefore(until); ) {
      Window period = periods.containing(start).get(0);
      long gbSeconds = 0;
      for (Instant from = start; from.isBefore(period.end()); ) {
        Instant next = levels.higherKey(from);
        Instant to = next == null || next.isAfter(period.end()) ? period.end() : next;
        gbSeconds += levels.floorEntry(from).getValue() * Duration.between(from, to).toSeconds();
        from = to;
      }
      add(Meter.STORAGE, keyOf(customer, period), period, BigDecimal.valueOf(gbSeconds));
      start = period.end();
    }
  }

  /** The first version with no date holds from the beginning, and a later one from its arrival. */
  private <T> Versions<T> versions(
      Class<T> type, Predicate<T> wanted, Function<T, Optional<Instant>> since) {
    TreeMap<Instant, T> starts = new TreeMap<>();
    for (Counted<Trade> counted : byArrival) {
      if (type.isInstance(counted.record()) && wanted.test(type.cast(counted.record()))) {
        T value = type.cast(counted.record());
        starts.put(
            since.apply(value).orElse(starts.isEmpty() ? Instant.MIN : counted.arrived()), value);
      }
    }
    return new Versions<>(
        starts.entrySet().stream()
            .map(
                one ->
                    new Versions.Version<>(
                        Optional.of(one.getKey()).filter(Instant.MIN::isBefore), one.getValue()))
            .toList());
  }

  private void add(Meter meter, List<String> key, Window window, Object value) {
    if (tariff.meters().contains(meter)) {
      lines.add(new Line(meter.entries(), key, window, value));
    }
  }

  private static Map<Window, List<Use>> by(Windows windows, List<Use> uses) {
    return uses.stream()
        .collect(Collectors.groupingBy(use -> windows.containing(use.time()).get(0)));
  }

  private static List<String> keyOf(String customer, Window period) {
    return List.of(customer, period.name(), period.start() + "/" + period.end());
  }
}
