package dev.tine.meters.internal.billing;

import static java.util.Objects.requireNonNull;

import dev.tine.Versions;
import dev.tine.Window;
import dev.tine.meters.Meter;
import dev.tine.meters.MeterStates;
import dev.tine.meters.Metering;
import dev.tine.meters.Price;
import dev.tine.meters.Terms;
import dev.tine.meters.internal.usage.Tally;
import dev.tine.meters.internal.usage.UsageReader;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Currency;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Prices usage. A request and a close both call this, so what is issued is what is shown. */
final class Invoices {
  /** No zone is further ahead of UTC. */
  private static final Duration EARLIEST_ZONE = Duration.ofHours(14);

  private final Metering metering;
  private final Contracts contracts;
  private final Map<String, Tariff> tariffs = new LinkedHashMap<>();

  private record LineKey(Map<String, String> groupBy, boolean isPriced) {}

  Invoices(Metering metering, Contracts contracts) {
    this.contracts = contracts;
    this.metering = metering;
    List<Price> prices = metering.file().prices();
    if (!prices.isEmpty()) {
      Billing.requireMoney(metering.file().currency());
    }
    prices.forEach(price -> tariffOf(price).add(price));
    prices.forEach(price -> tariffOf(price).requireNoTie(price));
  }

  private Tariff tariffOf(Price price) {
    return tariffs.computeIfAbsent(price.meter(), slug -> new Tariff(metering.meter(slug).meter()));
  }

  /** The meters that have a price. */
  List<MeterStates> meters() {
    return metering.meters().stream()
        .filter(states -> tariffs.containsKey(states.meter().slug()))
        .toList();
  }

  Optional<Currency> currency() {
    return metering.file().currency();
  }

  /** Whether a line has no amount, and not merely because its first price starts later. */
  boolean isOverlooked(Invoice.Line line) {
    return line.amount().isEmpty()
        && line.quantity().signum() != 0
        && !requireNonNull(tariffs.get(line.meter())).hasPriceFor(line.groupBy());
  }

  /** All that decides the lines of any period that ends by a time. */
  List<String> rulesUpTo(Instant end) {
    LocalDate day = LocalDate.ofInstant(end.plus(EARLIEST_ZONE), ZoneOffset.UTC);
    List<String> rules = new ArrayList<>();
    tariffs.values().forEach(tariff -> rules.addAll(tariff.rulesBefore(day)));
    if (!rules.isEmpty()) {
      rules.add("the currency " + currency().orElseThrow());
    }
    return rules;
  }

  /** The invoice of the period that holds a day of the customer's zone, or else that holds now. */
  Invoice on(Usage usage, String subject, Optional<LocalDate> day, Instant now) {
    Versions<Terms> terms = contracts.of(usage.reads(), subject);
    Instant time =
        day.map(wanted -> wanted.atTime(LocalTime.NOON))
            .map(noon -> noon.atZone(zoneAt(terms, noon.toInstant(ZoneOffset.UTC))).toInstant())
            .orElse(now);
    return of(usage, subject, terms.periods(Terms::periods).containing(time).get(0), now);
  }

  /** A level is charged for as long as it has held by {@code now}. */
  Invoice of(Usage usage, String subject, Window period, Instant now) {
    Versions<Terms> terms = contracts.of(usage.reads(), subject);
    Invoice invoice =
        new Invoice(subject, period, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (MeterStates states : meters()) {
      Instant end =
          states instanceof MeterStates.Level && now.isBefore(period.end()) ? now : period.end();
      add(invoice, usage, states, zoneAt(terms, period.start()), end);
    }
    return invoice;
  }

  private void add(Invoice invoice, Usage usage, MeterStates states, ZoneId zone, Instant end) {
    Meter meter = states.meter();
    Tariff tariff = requireNonNull(tariffs.get(meter.slug()));
    LocalDate first = LocalDate.parse(invoice.period().name());
    NavigableMap<Instant, LocalDate> spans = spans(tariff, invoice.period(), zone);
    if (spans.isEmpty()) {
      return;
    }
    UsageReader.whyShort(usage.reads(), states, spans.firstKey()).ifPresent(invoice.lacks()::add);
    Map<LineKey, Map<Optional<Price>, Tally>> lines = new HashMap<>();
    spans.forEach(
        (from, day) -> {
          Instant to = Optional.ofNullable(spans.higherKey(from)).filter(end::isAfter).orElse(end);
          usage
              .of(states, invoice.subject(), from, to)
              .forEach(
                  (group, tally) -> {
                    Map<String, String> values = meter.groups(group);
                    Optional<Price> price = tariff.holding(values, first, day);
                    Map<String, String> groupBy =
                        price
                            .filter(one -> !tariff.changesAnyDay(one))
                            .map(Price::when)
                            .orElse(values);
                    lines
                        .computeIfAbsent(
                            new LineKey(groupBy, price.isPresent()), key -> new HashMap<>())
                        .computeIfAbsent(price, same -> new Tally(meter))
                        .add(tally);
                  });
        });
    lines.entrySet().stream()
        .map(line -> line(meter, line.getKey(), line.getValue()))
        .sorted(Comparator.comparing(line -> Invoice.text(line.groupBy())))
        .forEach(invoice.lines()::add);
    usage
        .unread(states, invoice.subject(), spans.firstKey(), invoice.period().end())
        .forEach(
            (reason, events) ->
                invoice.unread().add(new Invoice.Gap(meter.slug(), reason, events)));
  }

  /**
   * Where each part of a period starts within which no price changes, with its first day. The time
   * before the meter's first price is in none.
   */
  private static NavigableMap<Instant, LocalDate> spans(Tariff tariff, Window period, ZoneId zone) {
    LocalDate first = LocalDate.parse(period.name());
    NavigableMap<Instant, LocalDate> spans = new TreeMap<>();
    if (!tariff.days().first().isAfter(first)) {
      spans.put(period.start(), first);
    }
    for (LocalDate day : tariff.days().tailSet(first, false)) {
      Instant start = day.atStartOfDay(zone).toInstant();
      if (!start.isBefore(period.end())) {
        break;
      }
      boolean cuts = tariff.addsUp() && start.isAfter(period.start());
      spans.put(cuts ? start : period.start(), day);
    }
    return spans;
  }

  /** A line has several prices only where its quantities add up. */
  private Invoice.Line line(Meter meter, LineKey key, Map<Optional<Price>, Tally> parts) {
    BigDecimal quantity = BigDecimal.ZERO;
    Cost cost = Cost.NOTHING;
    for (Map.Entry<Optional<Price>, Tally> part : parts.entrySet()) {
      BigDecimal used = part.getValue().quantity();
      quantity = quantity.add(used);
      cost = cost.plus(part.getKey().map(price -> Cost.of(price, used)).orElse(Cost.NOTHING));
    }
    return new Invoice.Line(
        meter.slug(),
        key.groupBy(),
        quantity,
        currency().filter(same -> key.isPriced()).map(cost::roundedTo));
  }

  private static ZoneId zoneAt(Versions<Terms> terms, Instant time) {
    return ZoneId.of(requireNonNull(terms.at(time)).zone());
  }
}
