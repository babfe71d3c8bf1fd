package dev.tine.meters.internal.billing;

import dev.tine.meters.Aggregation;
import dev.tine.meters.Meter;
import dev.tine.meters.Price;
import dev.tine.meters.internal.text.Plain;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The prices of one meter, and which of them holds for a group on a day. */
public final class Tariff {
  /** No period is longer, not even one in which the terms change. */
  private static final int LONGEST_PERIOD_DAYS = 62;

  private final Meter meter;
  private final List<Price> prices = new ArrayList<>();
  private final NavigableSet<LocalDate> days = new TreeSet<>();

  /** By the groups that they name, by those groups' values, and by their first day. */
  private final Map<Set<String>, Map<Map<String, String>, NavigableMap<LocalDate, Price>>> dated =
      new LinkedHashMap<>();

  public Tariff(Meter meter) {
    this.meter = meter;
  }

  /** Refuses a price for a group that the meter lacks, and one that has a twin. */
  public void add(Price price) {
    for (String group : price.when().keySet()) {
      if (!meter.groupBy().containsKey(group)) {
        throw new IllegalArgumentException(
            "The meter '%s' has no group '%.100s'. Add it to the meter's groupBy, which has %s."
                .formatted(meter.slug(), group, meter.groupBy().keySet()));
      }
    }
    NavigableMap<LocalDate, Price> series =
        dated
            .computeIfAbsent(price.when().keySet(), groups -> new LinkedHashMap<>())
            .computeIfAbsent(price.when(), values -> new TreeMap<>());
    if (series.put(firstDay(price), price) != null) {
      throw new IllegalArgumentException(
          "It ties with an earlier price of '%s', which has the same 'when' and 'from'. Remove one, or give it a later 'from'."
              .formatted(meter.slug()));
    }
    prices.add(price);
    days.add(firstDay(price));
  }

  /** Once all are added, refuses a price that could hold together with an equally specific one. */
  public void requireNoTie(Price price) {
    dated.forEach(
        (groups, others) -> {
          if (groups.size() == price.when().size() && !groups.equals(price.when().keySet())) {
            others.values().forEach(other -> requireNoTie(price, other.firstEntry().getValue()));
          }
        });
  }

  private void requireNoTie(Price one, Price other) {
    Map<String, String> both = new TreeMap<>(one.when());
    both.putAll(other.when());
    if (both.entrySet().containsAll(one.when().entrySet())
        && seriesFor(both).stream()
            .map(series -> series.firstEntry().getValue())
            .filter(finer -> finer.when().size() > one.when().size())
            .noneMatch(finer -> holdsBy(finer, one) || holdsBy(finer, other))) {
      throw new IllegalArgumentException(
          "The prices of '%s' for %s and for %s tie. Add a price for %s that holds as early."
              .formatted(meter.slug(), text(one.when()), text(other.when()), text(both)));
    }
  }

  /** Whether one price has begun to hold when another does, whatever the customer's periods. */
  private boolean holdsBy(Price first, Price second) {
    int wait = changesAnyDay(second) && !changesAnyDay(first) ? LONGEST_PERIOD_DAYS : 0;
    return first.from().isEmpty() || !firstDay(first).plusDays(wait).isAfter(firstDay(second));
  }

  /** The most specific price that holds for a group on a day of a period. */
  Optional<Price> holding(Map<String, String> group, LocalDate periodStart, LocalDate day) {
    List<Price> held =
        seriesFor(group).stream()
            .flatMap(series -> holding(series, periodStart, day).stream())
            .sorted(Comparator.comparingInt(price -> -price.when().size()))
            .toList();
    // Tiers that would settle a tie may still be waiting for this customer's next period.
    if (held.size() > 1 && held.get(0).when().size() == held.get(1).when().size()) {
      throw new IllegalStateException(
          "On %s, %s ties with %s.".formatted(day, text(held.get(0)), text(held.get(1))));
    }
    return held.stream().findFirst();
  }

  /** Whether the file gives a group a price from any day on. */
  boolean hasPriceFor(Map<String, String> group) {
    return !seriesFor(group).isEmpty();
  }

  private Optional<Price> holding(
      NavigableMap<LocalDate, Price> series, LocalDate periodStart, LocalDate day) {
    Optional<Price> first =
        Optional.ofNullable(series.floorEntry(periodStart)).map(Map.Entry::getValue);
    if (first.isPresent() && !changesAnyDay(first.get())) {
      return first;
    }
    return series.subMap(periodStart, false, day, true).descendingMap().values().stream()
        .filter(this::changesAnyDay)
        .findFirst()
        .or(() -> first);
  }

  private List<NavigableMap<LocalDate, Price>> seriesFor(Map<String, String> group) {
    List<NavigableMap<LocalDate, Price>> found = new ArrayList<>();
    dated.forEach(
        (groups, byValues) -> {
          Map<String, String> values = new HashMap<>(group);
          values.keySet().retainAll(groups);
          Optional.ofNullable(byValues.get(values)).ifPresent(found::add);
        });
    return found;
  }

  /** Whether each day's and each group's usage costs what it does whatever else is used. */
  boolean changesAnyDay(Price price) {
    return price.kind() == Price.Kind.UNIT && addsUp();
  }

  /** Whether the quantity of a period is the sum of those of its days and groups. */
  boolean addsUp() {
    Aggregation aggregation = meter.aggregation();
    return aggregation == Aggregation.COUNT
        || aggregation == Aggregation.SUM
        || aggregation == Aggregation.TIME_WEIGHTED;
  }

  /** The first day of each price, which is {@link LocalDate#MIN} for one with no date. */
  NavigableSet<LocalDate> days() {
    return days;
  }

  /** All that decides the meter's lines before a day, each as one text. */
  List<String> rulesBefore(LocalDate day) {
    List<String> rules = new ArrayList<>();
    prices.stream().filter(one -> firstDay(one).isBefore(day)).forEach(one -> rules.add(text(one)));
    if (!rules.isEmpty()) {
      rules.add("the definition " + meter.stateName("meter", meter.timeUnit().name()));
    }
    return rules;
  }

  private static String text(Price price) {
    StringBuilder text = new StringBuilder("the price of " + price.meter());
    text.append(price.when().isEmpty() ? "" : " when " + text(price.when()));
    price.from().ifPresent(day -> text.append(" from ").append(day));
    text.append(", ").append(price.kind()).append(" per ").append(Plain.number(price.per()));
    for (Price.Tier tier : price.tiers()) {
      text.append(", ").append(Plain.number(tier.unit()));
      tier.upTo().ifPresent(top -> text.append(" up to ").append(Plain.number(top)));
    }
    return text.toString();
  }

  private static String text(Map<String, String> when) {
    return "{" + Invoice.text(when) + "}";
  }

  private static LocalDate firstDay(Price price) {
    return price.from().orElse(LocalDate.MIN);
  }
}
