package dev.tine.internal.sim;

import dev.tine.Aggregators;
import dev.tine.Keyed;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.Windowed;
import dev.tine.Windows;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Orders;
import dev.tine.testing.InFiles;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One variant of the simulated topology that has a history. State "used" sums by subject and day.
 * It has two builds, which run side by side and count at different rates.
 *
 * @param carries whether a late record goes to the first open day
 * @param sealed whether the source is transactional
 */
record Meter(Build first, Build second, boolean carries, boolean sealed, Shop.Place place) {
  static final int SUBJECTS = 2;
  static final int DAYS = 3;
  static final String STATE = "used";

  private static final Instant FIRST_DAY = Instant.parse("2026-03-10T00:00:00Z");
  private static final Windows WINDOWS = Windows.days(ZoneOffset.UTC);

  private static final List<Windowed<String>> KEYS =
      IntStream.range(0, SUBJECTS * DAYS).mapToObj(Meter::key).toList();

  enum Layout {
    PER_KEY,
    PACKED,
    SPREAD
  }

  record Build(String name, int rate, int lanes, Layout layout) {}

  static Meter any(Dice dice) {
    Build first = new Build("first", 1, dice.oneOf(1, 2, 2, 3), anyLayout(dice));
    Build second =
        new Build(
            "second",
            dice.oneOf(1, 3, 3),
            dice.percent(30) ? 3 : first.lanes(),
            dice.percent(30) ? anyLayout(dice) : first.layout());
    return new Meter(
        first,
        second,
        dice.percent(60),
        dice.percent(20),
        List.of(Shop.Place.values()).get(dice.oneOf(0, 0, 0, 0, 1, 2, 2)));
  }

  static String subject(int number) {
    return "customer" + number;
  }

  static Instant start(int day) {
    return FIRST_DAY.plus(Duration.ofDays(day));
  }

  /** The first day that is open after a close. */
  static int firstOpen(long closedBefore) {
    return closedBefore == Orders.OPEN
        ? 0
        : (int) Duration.between(FIRST_DAY, Instant.ofEpochMilli(closedBefore)).toDays();
  }

  /**
   * The condition of the entries named "quota". No one record meets it, so lanes must be summed.
   */
  static boolean isOverQuota(long total) {
    return Long.toString(total).chars().filter(digit -> digit > '0').count() >= 2;
  }

  private static Windowed<String> key(int key) {
    return new Windowed<>(subject(key / DAYS), WINDOWS.containing(start(key % DAYS)).get(0));
  }

  static int placeOf(StateSpec<?, ?, ?> state, String encoded) {
    Object key = state.keys().decode(encoded);
    return IntStream.range(0, SUBJECTS * DAYS)
        .filter(place -> KEYS.get(place).equals(key))
        .findFirst()
        .orElseThrow();
  }

  int rateOf(String build) {
    return build.equals(first.name()) ? first.rate() : second.rate();
  }

  Plan plan(Build build) {
    Topology topology = new Topology("meter");
    Source<Use> source =
        topology
            .newStream("uses", record -> Use.parse(new Bytes(record)))
            .parallelismHint(build.lanes())
            .keepHistory(
                use -> subject(use.subject()), use -> start(use.day()), Duration.ofDays(400));
    if (sealed) {
      source.transactional();
    }
    Storage storage =
        switch (build.layout()) {
          case PER_KEY -> Storage.opaque();
          case PACKED -> Storage.packed(1);
          case SPREAD -> Storage.spread(2);
        };
    State<Windowed<String>, Long> used =
        source
            .groupBy(use -> subject(use.subject()))
            .window(WINDOWS, use -> start(use.day()))
            .persistentAggregate(STATE, Aggregators.sum(use -> use.amount(build.rate())), storage)
            .bySubject()
            .emitWhen("quota", (key, total) -> isOverQuota(total))
            .emitOnClose("invoice");
    if (carries) {
      used.carryLate();
    }
    // Each row of the reply is a total, and whether that is final.
    topology
        .newDrpcStream("all")
        .each(args -> KEYS)
        .stateQuery(used, key -> key, (key, total) -> new Keyed<>(key, total == null ? 0L : total))
        .stateQuery(
            used, (reader, row) -> List.of(row.value() + " " + reader.isFinal(row.key().window())));
    if (place == Shop.Place.FILES) {
      InFiles.states(topology, STATE);
    }
    return Plan.of(topology);
  }

  private static Layout anyLayout(Dice dice) {
    return Layout.values()[dice.oneOf(0, 0, 0, 1, 1, 2)];
  }
}
