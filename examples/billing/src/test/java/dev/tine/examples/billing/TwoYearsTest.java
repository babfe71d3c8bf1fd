package dev.tine.examples.billing;

import dev.tine.Topology;
import dev.tine.Versions;
import dev.tine.Window;
import dev.tine.Windows;
import dev.tine.testing.BillingJob;
import dev.tine.testing.BillingSimulation;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

/** Holds two years of the example's invoices against a plain model of its contract. */
class TwoYearsTest {
  sealed interface Sent {}

  record Call(String id, String customer, Instant time, long tokens, String user) implements Sent {}

  record Reading(String id, String customer, Instant time, long gb) implements Sent {}

  record Contract(String customer, Terms terms, Optional<Instant> since) implements Sent {}

  @Test
  void everyInvoiceIsWhatTheContractSays() {
    BillingSimulation.check(new Job(), 1);
  }

  record Job() implements BillingJob<Sent> {
    @Override
    public Topology topology() {
      return new Billing().topology();
    }

    @Override
    public Sent event(String id, String subject, Instant time, RandomGenerator random) {
      return random.nextInt(3) == 0
          ? new Reading(id, subject, time, random.nextInt(50))
          : new Call(id, subject, time, random.nextInt(500), "u" + random.nextInt(4));
    }

    @Override
    public List<Sent> terms(String subject, Instant now, RandomGenerator random) {
      String zone = random.nextBoolean() ? "Europe/Berlin" : "Asia/Kolkata";
      Instant lastMonth = now.truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(30));
      return List.of(
          new Contract(
              subject,
              new Terms(zone, 1 + random.nextInt(31), 1_000),
              random.nextBoolean() ? Optional.of(lastMonth) : Optional.empty()));
    }

    @Override
    public String stream(Sent record) {
      return record instanceof Contract ? "customers" : "events";
    }

    @Override
    public String text(Sent record) {
      String event =
          "{'specversion':'1.0','source':'api','id':'%s','subject':'%s','time':'%s','type':";
      String text;
      if (record instanceof Call c) {
        text =
            (event + "'tokens','data':{'model':'large','tokens':%s,'user':'%s'}}")
                .formatted(c.id(), c.customer(), c.time(), c.tokens(), c.user());
      } else if (record instanceof Reading r) {
        text =
            (event + "'storage','data':{'gb':%s}}")
                .formatted(r.id(), r.customer(), r.time(), r.gb());
      } else {
        Contract c = (Contract) record;
        text =
            "{'id':'%s','zone':'%s','anchorDay':%s,'quota':%s,'since':%s}"
                .formatted(
                    c.customer(),
                    c.terms().zone(),
                    c.terms().anchorDay(),
                    c.terms().quota(),
                    c.since().map(time -> "'" + time + "'").orElse("null"));
      }
      return text.replace('\'', '"');
    }

    @Override
    public List<Line> bill(List<Counted<Sent>> records, Instant until) {
      Map<String, Account> accounts = new HashMap<>();
      for (Counted<Sent> counted :
          records.stream().sorted(Comparator.comparing(Counted::arrived)).toList()) {
        if (counted.record() instanceof Call call) {
          accounts.computeIfAbsent(call.customer(), Account::new).calls.add(call);
        } else if (counted.record() instanceof Reading r) {
          accounts.computeIfAbsent(r.customer(), Account::new).levels.put(r.time(), r.gb());
        } else if (counted.record() instanceof Contract c) {
          NavigableMap<Instant, Terms> terms =
              accounts.computeIfAbsent(c.customer(), Account::new).terms;
          terms.put(c.since().orElse(terms.isEmpty() ? Instant.MIN : counted.arrived()), c.terms());
        }
      }
      return accounts.values().stream().flatMap(one -> one.lines(until).stream()).toList();
    }
  }

  private static final class Account {
    final String customer;
    final List<Call> calls = new ArrayList<>();
    final NavigableMap<Instant, Long> levels = new TreeMap<>();
    final NavigableMap<Instant, Terms> terms = new TreeMap<>();

    Account(String customer) {
      this.customer = customer;
    }

    List<BillingJob.Line> lines(Instant until) {
      List<BillingJob.Line> lines = new ArrayList<>();
      if (terms.isEmpty()) {
        return lines;
      }
      List<Versions.Version<Terms>> versions = new ArrayList<>();
      terms.forEach((since, one) -> versions.add(new Versions.Version<>(Optional.of(since), one)));
      Windows periods = new Versions<>(versions).periods(Terms::months);
      Set<List<Object>> seats = new HashSet<>();
      for (Call call : calls) {
        Window period = periods.containing(call.time()).get(0);
        List<String> key = List.of(customer, period.name(), "large", span(period));
        lines.add(new BillingJob.Line("invoice", key, period, call.tokens()));
        if (seats.add(List.of(period, call.user()))) {
          lines.add(line("invoice-users", period, 1));
        }
      }
      for (Instant start = levels.isEmpty() ? until : levels.firstKey(); start.isBefore(until); ) {
        Window period = periods.containing(start).get(0);
        lines.add(line("invoice-gb-hours", period, gbHours(start, period.end())));
        start = period.end();
      }
      return lines;
    }

    private BigDecimal gbHours(Instant start, Instant end) {
      long gbSeconds = 0;
      for (Instant from = start; from.isBefore(end); ) {
        Instant next = levels.higherKey(from);
        Instant to = next == null || next.isAfter(end) ? end : next;
        gbSeconds += levels.floorEntry(from).getValue() * Duration.between(from, to).toSeconds();
        from = to;
      }
      return BigDecimal.valueOf(gbSeconds)
          .divide(BigDecimal.valueOf(3_600), 6, RoundingMode.HALF_EVEN);
    }

    private BillingJob.Line line(String name, Window period, Object value) {
      return new BillingJob.Line(
          name, List.of(customer, period.name(), span(period)), period, value);
    }

    private static String span(Window period) {
      return period.start() + "/" + period.end();
    }
  }
}
