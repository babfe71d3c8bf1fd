package dev.tine.examples.metering;

import static dev.tine.Aggregators.count;

import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.TopologyProvider;
import dev.tine.Windowed;
import dev.tine.Windows;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Exact usage per customer, meter and UTC month. Each question has a state whose keys start with
 * what the question names, so that one range read answers it. A window is a key's second part.
 */
public final class Metering implements TopologyProvider {
  private static final Windows MONTHS = Windows.months(ZoneOffset.UTC);

  /** Ten years: a later time is a slip, such as 2926 for 2026, and would never be billed. */
  private static final Duration FURTHEST_AHEAD = Duration.ofDays(3_650);

  record CustomerMeter(String customer, String meter) {}

  record MeterCustomer(String meter, String customer) {}

  record Seat(String customer, String user) {}

  record Day(String customer, LocalDate day, String meter) {}

  record Bill(String customer, YearMonth month) {
    String[] prefix() {
      return new String[] {customer, month.toString()};
    }
  }

  record Top(String meter, YearMonth month, int count) {
    Top {
      if (count < 0) {
        throw new IllegalArgumentException("The count is negative.");
      }
    }
  }

  @Override
  public Topology topology() {
    Topology topology = new Topology("metering");
    Stream<Usage> usage =
        topology
            .newStream("usage", Decoders.json(Usage.class))
            .refuseAhead(Usage::time, FURTHEST_AHEAD)
            .dedupeBy(Usage::id);

    State<Windowed<CustomerMeter>, BigDecimal> totals =
        usage
            .groupBy(u -> new CustomerMeter(u.customer(), u.meter()), CustomerMeter.class)
            .window(MONTHS, Usage::time)
            .persistentAggregate("totals", Quantities.sum());
    topology
        .newDrpcStream("invoice", Bill.class)
        .stateQuery(totals, (state, bill) -> state.range(bill.prefix()))
        .map(line -> List.of(line.key().key().meter(), line.value()));

    // A key for each user, where distinctCount would keep one set that can fill up.
    State<Windowed<Seat>, Long> seats =
        usage
            .groupBy(u -> new Seat(u.customer(), u.user()), Seat.class)
            .window(MONTHS, Usage::time)
            .persistentAggregate("seats", count());
    topology
        .newDrpcStream("seats", Bill.class)
        .stateQuery(seats, (state, bill) -> List.of(state.select(bill.prefix()).count()));

    State<Windowed<MeterCustomer>, BigDecimal> ranking =
        usage
            .groupBy(u -> new MeterCustomer(u.meter(), u.customer()), MeterCustomer.class)
            .window(MONTHS, Usage::time)
            .persistentAggregate("ranking", Quantities.sum());
    topology
        .newDrpcStream("top", Top.class)
        .stateQuery(
            ranking,
            (state, top) ->
                state.top(top.count(), BigDecimal::compareTo, top.meter(), top.month().toString()))
        .map(line -> List.of(line.key().key().customer(), line.value()));

    State<Windowed<Day>, BigDecimal> days =
        usage
            .groupBy(u -> new Day(u.customer(), u.day(), u.meter()), Day.class)
            .window(MONTHS, Usage::time)
            .persistentAggregate("days", Quantities.sum());
    topology
        .newDrpcStream("daily", Bill.class)
        .stateQuery(days, (state, bill) -> state.range(bill.prefix()))
        .map(line -> List.of(line.key().key().day(), line.key().key().meter(), line.value()));

    return topology;
  }
}
