package dev.tine;

import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.sum;
import static java.time.ZoneOffset.UTC;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.Limits;
import dev.tine.testing.LocalDriver;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyRangeTest {
  private static final Instant NEW_YEAR = Instant.parse("2026-01-01T00:00:00Z");
  private static final ZoneId KIRITIMATI = ZoneId.of("Pacific/Kiritimati");
  private static final List<String> CUSTOMERS = List.of("a", "a b", "ab", "b", "🙂");

  record Line(String customer, int meter) {}

  record Use(Line line, Instant time, long quantity) {
    static Use parse(byte[] record) {
      String[] words = Decoders.text().decode(record).split(",", -1);
      return new Use(
          new Line(words[0], Integer.parseInt(words[1])),
          Instant.parse(words[2]),
          Long.parseLong(words[3]));
    }
  }

  private final SplittableRandom random = new SplittableRandom(5);

  static List<Storage> storages() {
    return List.of(Storage.runs(), Storage.opaque());
  }

  @ParameterizedTest
  @MethodSource("storages")
  void anyTwoTimesSelectTheWindowsThatStartBetweenThem(Storage storage) {
    List<Function<GroupedStream<Line, Use>, GroupedStream<Windowed<Line>, Use>>> divisions =
        new ArrayList<>();
    for (Windows windows :
        List.of(
            Windows.sliding(Duration.ofDays(3), Duration.ofHours(25)),
            Windows.days(KIRITIMATI),
            Windows.weeks(UTC, DayOfWeek.MONDAY),
            Windows.months(UTC),
            Windows.quarters(KIRITIMATI))) {
      divisions.add(groups -> groups.window(windows, Use::time));
      divisions.add(groups -> groups.window(use -> windows, Use::time));
    }
    for (var division : divisions) {
      Job job = new Job(division, storage);
      List<Keyed<Windowed<Line>, Long>> all =
          job.all().stream().filter(one -> one.key().key().customer().equals("a")).toList();
      for (int i = 0; i < 30; i++) {
        Instant from = anyBound(all);
        Instant to = anyBound(all);

        assertThat(job.list(range -> range.from(from).to(to.toString()), "a"))
            .isEqualTo(
                all.stream()
                    .filter(one -> !start(one).isBefore(from) && start(one).isBefore(to))
                    .toList());
      }
      assertThat(job.list(range -> range.from(Instant.MIN).to(Instant.MAX), "a")).isEqualTo(all);
    }
  }

  @ParameterizedTest
  @MethodSource("storages")
  void anyOtherPartIsBoundedInItsOwnOrder(Storage storage) {
    Job job = monthly(storage);

    assertThat(job.list(range -> range.from("2").to("10"), "a", "2026-01"))
        .isNotEmpty()
        .isEqualTo(
            job.all().stream()
                .filter(one -> one.key().key().customer().equals("a") && isInJanuary(one))
                .filter(one -> one.key().key().meter() >= 2 && one.key().key().meter() < 10)
                .toList());
    assertThat(job.list(range -> range.from("2026-01").to("2026-02"), "a"))
        .isEqualTo(job.list(range -> range.inWindow("2026-01"), "a"))
        .isEqualTo(job.list(range -> range, "a", "2026-01"));
    assertThat(job.list(range -> range.from("2026-02").to("2026-01"), "a")).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("storages")
  void aStateListsRanksAndCountsAllKeysOfOneWindow(Storage storage) {
    Job job = monthly(storage);
    List<Keyed<Windowed<Line>, Long>> january =
        job.all().stream().filter(KeyRangeTest::isInJanuary).toList();

    assertThat(job.list(range -> range.inWindow("2026-01"))).isEqualTo(january);
    assertThat(job.list(range -> range.inWindow("2026-01").from("a b").to("b")))
        .isEqualTo(
            january.stream().filter(one -> one.key().key().customer().matches("a ?b")).toList());
    assertThat(job.<Object>ask(state -> state.select().inWindow("2026-01").page(7, null).items()))
        .isEqualTo(january.subList(0, 7));
    assertThat(job.<Object>ask(state -> state.select().inWindow("2026-01").top(5, Long::compare)))
        .isEqualTo(
            january.stream()
                .sorted(comparing(Keyed::value, Comparator.reverseOrder()))
                .limit(5)
                .toList());
    assertThat(job.<Long>ask(state -> state.select().count())).isEqualTo(job.all().size());
    assertThat(job.list(range -> range.from("b")))
        .isEqualTo(
            job.all().stream().filter(one -> !one.key().key().customer().startsWith("a")).toList());
  }

  @ParameterizedTest
  @MethodSource("storages")
  void pagesHoldEachKeyOnce(Storage storage) {
    Job job = monthly(storage);
    for (int size : List.of(1, 7, 1_000)) {
      assertThat(job.pages(size, "ab")).isNotEmpty().isEqualTo(job.list(range -> range, "ab"));
    }
    assertThatThrownBy(
            () ->
                job.ask(
                    state -> state.select("b").page(1, state.select("a").page(1, null).cursor())))
        .hasMessageContaining("did not come from a page of this list");
  }

  @ParameterizedTest
  @MethodSource("storages")
  void aStateIsPagedWithNoPrefix(Storage storage) {
    Job job = monthly(storage);
    assertThat(job.pages(3)).isEqualTo(job.all());
  }

  @Test
  void aRangeThatCannotBeMetNamesTheCause() {
    Job job = monthly(Storage.opaque());

    assertThatThrownBy(() -> job.list(range -> range.from(NEW_YEAR), "a", "2026-01"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("A time bounds a window");
    assertThatThrownBy(() -> job.list(range -> range.to("2026-01-01T00:00"), "a"))
        .hasMessageContaining("nor a time such as");
    assertThatThrownBy(() -> job.list(range -> range.to("1"), "a", "2026-01", "1"))
        .hasMessageContaining("none is left to bound");
  }

  @Test
  void aCountOfDistinctKeysGoesPastTheLimitOfARange() {
    record Seat(String customer, int user) {}
    int batches = 5;
    int each = Limits.RANGE_KEYS_PER_QUERY / batches + 1;
    Topology topology = new Topology("seats");
    State<Seat, Long> seats =
        topology
            .newStream("in", Decoders.text())
            .map(Integer::parseInt)
            .each(batch -> IntStream.rangeClosed(batch * each, (batch + 1) * each).boxed().toList())
            .groupBy(user -> new Seat("acme", user), Seat.class)
            .persistentAggregate("seats", count());
    topology
        .newDrpcStream("count")
        .stateQuery(seats, (state, customer) -> List.of(state.select(customer).count()));
    LocalDriver driver = new LocalDriver(topology);

    IntStream.range(0, batches).forEach(batch -> driver.feed("in", "" + batch));

    assertThat(driver.drpc("count", "acme")).isEqualTo("[[" + (batches * each + 1) + "]]");
  }

  private Job monthly(Storage storage) {
    return new Job(groups -> groups.window(Windows.months(UTC), Use::time), storage);
  }

  private Instant anyBound(List<Keyed<Windowed<Line>, Long>> all) {
    return random.nextInt(4) == 0
        ? anyTime()
        : start(all.get(random.nextInt(all.size()))).plusNanos(random.nextInt(-1, 2));
  }

  private Instant anyTime() {
    return NEW_YEAR.plusSeconds(random.nextLong(-8_000_000, 8_000_000));
  }

  private static Instant start(Keyed<Windowed<Line>, Long> one) {
    return one.key().window().start();
  }

  private static boolean isInJanuary(Keyed<Windowed<Line>, Long> one) {
    return start(one).equals(NEW_YEAR);
  }

  /** A state of random uses, which a test asks its questions from inside a DRPC function. */
  private final class Job {
    private final State<Windowed<Line>, Long> state;
    private final LocalDriver driver;
    private Function<StateReader<Windowed<Line>, Long>, ?> question = reader -> "";

    Job(
        Function<GroupedStream<Line, Use>, GroupedStream<Windowed<Line>, Use>> division,
        Storage storage) {
      Topology topology = new Topology("uses");
      state =
          division
              .apply(topology.newStream("in", Use::parse).groupBy(Use::line, Line.class))
              .persistentAggregate("use", sum(Use::quantity), storage);
      topology
          .newDrpcStream("ask")
          .stateQuery(state, (reader, args) -> List.of(question.apply(reader)));
      driver = new LocalDriver(topology);
      List<String> uses = new ArrayList<>();
      for (int i = 0; i < 300; i++) {
        uses.add(
            "%s,%s,%s,%s"
                .formatted(CUSTOMERS.get(i % 5), random.nextInt(12), anyTime(), random.nextInt(5)));
      }
      driver.feed("in", uses);
    }

    <R> R ask(Function<StateReader<Windowed<Line>, Long>, R> asked) {
      List<R> answers = new ArrayList<>();
      question = reader -> answers.add(asked.apply(reader));
      driver.drpc("ask", "");
      return answers.get(0);
    }

    List<Keyed<Windowed<Line>, Long>> list(
        UnaryOperator<KeyRange<Windowed<Line>, Long>> narrow, String... prefix) {
      return ask(reader -> narrow.apply(reader.select(prefix)).list());
    }

    List<Keyed<Windowed<Line>, Long>> pages(int size, String... prefix) {
      List<Keyed<Windowed<Line>, Long>> found = new ArrayList<>();
      String cursor = null;
      do {
        String before = cursor;
        var page = ask(reader -> reader.select(prefix).page(size, before));
        assertThat(page.items()).hasSizeLessThanOrEqualTo(size);
        found.addAll(page.items());
        cursor = page.cursor();
      } while (cursor != null);
      return found;
    }

    /** In the order of the keys' parts. */
    List<Keyed<Windowed<Line>, Long>> all() {
      return driver.state(state).entrySet().stream()
          .map(entry -> new Keyed<>(entry.getKey(), entry.getValue()))
          .sorted(
              comparing((Keyed<Windowed<Line>, Long> one) -> one.key().key().customer())
                  .thenComparing(KeyRangeTest::start)
                  .thenComparing(one -> one.key().key().meter()))
          .toList();
    }
  }
}
