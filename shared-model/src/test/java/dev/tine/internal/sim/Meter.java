package dev.tine.internal.sim;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.CombinerAggregator;
import dev.tine.Keyed;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Topology;
import dev.tine.Windowed;
import dev.tine.Windows;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.state.Lateness;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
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
 * @param subtracts whether a cancel can subtract, or must count the subject's history again
 */
record Meter(Code first, Code second, boolean acceptsLate, boolean subtracts, Place place) {
  static final int SUBJECTS = 2;
  static final int DAYS = 3;
  static final String STATE = "used";

  private static final Instant FIRST_DAY = Instant.parse("2026-03-10T00:00:00Z");
  private static final Windows WINDOWS = Windows.days(ZoneOffset.UTC);

  private static final List<Windowed<String>> KEYS =
      IntStream.range(0, SUBJECTS * DAYS).mapToObj(Meter::key).toList();

  record Code(String name, int rate, Kept kept) {}

  static Meter any(Dice dice) {
    Code first = new Code("first", 1, Kept.any(dice));
    Code second =
        new Code("second", dice.oneOf(1, 3, 3), dice.percent(30) ? Kept.any(dice) : first.kept());
    return new Meter(first, second, dice.percent(50), dice.percent(70), Place.any(dice));
  }

  static String subject(int number) {
    return "customer" + number;
  }

  static Instant start(int day) {
    return FIRST_DAY.plus(Duration.ofDays(day));
  }

  /** The first day that is open after a close. */
  static int firstOpen(long closedBefore) {
    return closedBefore == Lateness.NO_CLOSE
        ? 0
        : (int) Duration.between(FIRST_DAY, Instant.ofEpochMilli(closedBefore)).toDays();
  }

  /** The condition of the entries named "quota". No one record meets it. */
  static boolean isOverQuota(long total) {
    return Long.toString(total).chars().filter(digit -> digit > '0').count() >= 2;
  }

  private static Windowed<String> key(int key) {
    return new Windowed<>(subject(key / DAYS), WINDOWS.containing(start(key % DAYS)).get(0));
  }

  static int placeOf(StateSpec<?, ?, ?> state, String encoded) {
    return KEYS.indexOf((Windowed<?>) state.keys().decode(encoded));
  }

  static String encoded(StateSpec<?, ?, ?> state, int place) {
    return state.keys().prefix(List.of(subject(place / DAYS), KEYS.get(place).window().name()));
  }

  static int numberOf(String subject) {
    return subject.equals(subject(0)) ? 0 : 1;
  }

  int rateOf(String build) {
    return build.equals(first.name()) ? first.rate() : second.rate();
  }

  Plan plan(Code build) {
    Topology topology = new Topology("meter");
    Source<Use> source =
        topology
            .newStream("uses", record -> Use.parse(new Bytes(record)))
            .keepHistory(
                use -> subject(use.subject()), use -> start(use.day()), Duration.ofDays(400));
    CombinerAggregator<Use, Long, Long> sum =
        subtracts
            ? Aggregators.sum(use -> use.amount(build.rate()))
            : Aggregators.combiner(
                "plain", Codecs.longs(), use -> use.amount(build.rate()), Long::sum, () -> 0L);
    State<Windowed<String>, Long> used =
        source
            .groupBy(use -> subject(use.subject()))
            .window(WINDOWS, use -> start(use.day()))
            .persistentAggregate(STATE, sum, build.kept().storage())
            .bySubject()
            .emitWhen("quota", (key, total) -> isOverQuota(total))
            .emitOnClose("invoice");
    if (acceptsLate) {
      used.acceptLate();
    }
    // Each row of the reply is a total, and whether that is final.
    topology
        .newDrpcStream("all")
        .each(args -> KEYS)
        .stateQuery(used, key -> key, (key, total) -> new Keyed<>(key, total == null ? 0L : total))
        .stateQuery(
            used, (reader, row) -> List.of(row.value() + " " + reader.isFinal(row.key().window())));
    if (place == Place.FILES) {
      InFiles.states(topology, STATE);
    }
    return Plan.of(topology);
  }
}
