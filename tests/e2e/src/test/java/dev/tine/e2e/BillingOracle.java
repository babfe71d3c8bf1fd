package dev.tine.e2e;

import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the billing example must answer for one customer, worked out from a list of events. */
final class BillingOracle {
  record Call(Instant time, @Nullable String model, long tokens, String user) {}

  private final ZoneId zone;
  private final int anchorDay;
  private final List<Call> calls = new ArrayList<>();
  private final NavigableMap<Instant, BigDecimal> readings = new TreeMap<>();

  BillingOracle(ZoneId zone, int anchorDay) {
    this.zone = zone;
    this.anchorDay = anchorDay;
  }

  void add(Call call) {
    calls.add(call);
  }

  /** Adds a reading unless its time has one, and returns the one that holds. */
  BigDecimal addIfAbsent(Instant time, BigDecimal gigabytes) {
    return readings.computeIfAbsent(time, same -> gigabytes);
  }

  /** The first day of the period that starts in a month. */
  LocalDate period(YearMonth month) {
    return month.atDay(Math.min(anchorDay, month.lengthOfMonth()));
  }

  Instant start(YearMonth month) {
    return period(month).atStartOfDay(zone).toInstant();
  }

  Map<String, Long> tokens(YearMonth month) {
    Map<String, Long> tokens = new TreeMap<>(nullsLast(naturalOrder()));
    callsIn(month).forEach(call -> tokens.merge(call.model(), call.tokens(), Long::sum));
    return tokens;
  }

  long users(YearMonth month) {
    return callsIn(month).map(Call::user).distinct().count();
  }

  BigDecimal gigabyteHours(YearMonth month) {
    Instant end = start(month.plusMonths(1));
    BigDecimal sum = BigDecimal.ZERO;
    for (Instant time = start(month); time.isBefore(end); ) {
      Instant next = readings.higherKey(time);
      Instant until = next == null || next.isAfter(end) ? end : next;
      Map.Entry<Instant, BigDecimal> level = readings.floorEntry(time);
      if (level != null) {
        long millis = Duration.between(time, until).toMillis();
        sum = sum.add(level.getValue().multiply(BigDecimal.valueOf(millis)));
      }
      time = until;
    }
    return sum.divide(BigDecimal.valueOf(3_600_000), 6, RoundingMode.HALF_EVEN);
  }

  Map<LocalDate, Long> chart(YearMonth month) {
    Map<LocalDate, Long> days = new TreeMap<>();
    callsIn(month)
        .forEach(
            call -> days.merge(LocalDate.ofInstant(call.time(), zone), call.tokens(), Long::sum));
    return days;
  }

  private Stream<Call> callsIn(YearMonth month) {
    Instant start = start(month);
    Instant end = start(month.plusMonths(1));
    return calls.stream().filter(call -> !call.time().isBefore(start) && call.time().isBefore(end));
  }
}
