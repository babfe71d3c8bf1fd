package dev.tine;

import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.sum;
import static dev.tine.Decoders.text;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.ingest.Replays;
import dev.tine.internal.plan.Plan;
import dev.tine.rig.Rig;
import dev.tine.testing.LocalDriver;
import dev.tine.testing.LocalDriver.DeadLetter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The engine's rows of docs/limits.md, each at its limit and one past it. */
class LimitsTest {
  private static final int LARGE_VALUE = 128 << 10;
  private static final int LARGE_VALUES = Limits.LOADED_BYTES / LARGE_VALUE;

  private final Topology topology = new Topology("job");
  private final Source<String> in = topology.newStream("in", text());

  record Item(String group, int number) {}

  @Test
  void recordsInTheEnvelopesOfAMessage() {
    in.unwrap(message -> Collections.nCopies(10_000 + message.length, message))
        .persistentAggregate("records", count());
    LocalDriver driver = new LocalDriver(topology);

    driver.feed("in", "", "x");

    assertThat(driver.state("records")).containsValue(10_000L);
    assertCause(driver, "at most 10000 records");
  }

  @Test
  void aStoredValue() {
    in.map(size -> "x".repeat(Integer.parseInt(size)))
        .persistentAggregate("longest", Aggregators.max(text -> text, Codecs.text()));
    LocalDriver driver = new LocalDriver(topology);

    driver.feed("in", "194560", "194561");

    assertThat(driver.state("longest")).containsValue("x".repeat(190 << 10));
    assertCause(driver, "the limit is 194560");
  }

  @Test
  void keysThatAMessageTouchesInAllItsStates() {
    Stream<Integer> numbers = in.each(LimitsTest::upTo);
    numbers.groupBy(n -> n, Integer.class).persistentAggregate("each", count());
    numbers.persistentAggregate("all", count());
    LocalDriver driver = new LocalDriver(topology);

    driver.feed("in", "49999");
    driver.feed("in", "50000");

    assertThat(driver.state("all")).containsValue(49_999L);
    assertCause(driver, "at most 50000 keys");
  }

  @Test
  void aMessageOfManyRecordsThatIsPastALimitDoesNotBlockItsSource() {
    in.unwrap(Envelopes.lines())
        .each(line -> upTo("3000").stream().map(n -> new Item(line, n)).toList())
        .groupBy(item -> item, Item.class)
        .persistentAggregate("items", count());
    LocalDriver driver = new LocalDriver(topology);

    driver.feed("in", String.join("\n", "abcdefghijklmnopq".split("", 17)));

    assertThat(driver.state("items")).isEmpty();
    assertThat(driver.deadLetters()).hasSize(17).allMatch(d -> d.cause().contains("50000 keys"));
  }

  @Test
  void tuplesThatAStepHolds() {
    in.each(size -> Collections.nCopies(Integer.parseInt(size), "x"))
        .partitionPersist(
            "held", String.class, Codecs.longs(), (map, all) -> map.put("n", (long) all.size()));
    LocalDriver driver = new LocalDriver(topology);

    driver.feed("in", "500000");
    driver.feed("in", "500001");

    assertThat(driver.state("held")).containsValue(500_000L);
    assertCause(driver, "at most 500000 tuples");
  }

  @Test
  void stateThatAMessageOrAQueryLoads() {
    String value = "x".repeat(LARGE_VALUE);
    State<Item, String> large =
        in.each(line -> upTo(line.substring(1)).stream().map(n -> item(line, n)).toList())
            .groupBy(item -> item, Item.class)
            .persistentAggregate("large", Aggregators.max(item -> value, Codecs.text()));
    topology
        .newDrpcStream("named")
        .each(LimitsTest::upTo)
        .map(n -> n < LARGE_VALUES ? item("a", n) : item("b", 0))
        .stateQuery(large)
        .aggregate(count());
    topology
        .newStream("named", text())
        .each(LimitsTest::upTo)
        .map(n -> n < LARGE_VALUES ? item("a", n) : item("b", 0))
        .lookup(large, item -> item, (item, found) -> item);
    topology
        .newDrpcStream("ranges")
        .each(Rig::split)
        .stateQuery(large, (state, group) -> state.top(1, (unusedLeft, unusedRight) -> 0, group))
        .aggregate(count());
    LocalDriver driver = new LocalDriver(topology);

    driver.feed("in", "a" + LARGE_VALUES);
    driver.feed("in", "b1");
    driver.feed("named", "256");
    driver.feed("named", "257");

    assertCause(driver, "at most 33554432 bytes");
    assertThat(driver.drpc("named", "256")).isEqualTo("[[256]]");
    assertRefused(driver, "named", "257", "at most 33554432 bytes");
    assertThat(driver.drpc("ranges", "a")).isEqualTo("[[1]]");
    assertRefused(driver, "ranges", "a b", "at most 33554432 bytes");
  }

  @Test
  void keysThatAQueryNamesOrThatAllItsRangesVisit() {
    State<Item, Long> items =
        in.each(line -> upTo(line.substring(1)).stream().map(n -> item(line, n)).toList())
            .groupBy(item -> item, Item.class)
            .persistentAggregate("items", count());
    topology
        .newDrpcStream("named")
        .each(LimitsTest::upTo)
        .map(n -> item("a", n))
        .stateQuery(items)
        .aggregate(sum());
    topology
        .newDrpcStream("ranges")
        .each(Rig::split)
        .stateQuery(items, (state, group) -> state.range(group))
        .aggregate(count());
    LocalDriver driver = new LocalDriver(topology);
    driver.feed("in", "a10000", "b1");

    assertThat(driver.drpc("named", "10000")).isEqualTo("[[10000]]");
    assertRefused(driver, "named", "10001", "at most 10000 keys");
    assertThat(driver.drpc("ranges", "a ".repeat(19) + "a")).isEqualTo("[[200000]]");
    assertRefused(driver, "ranges", "a ".repeat(20) + "b", "at most 200000 keys");
    assertRefused(driver, "ranges", "z ".repeat(10_000) + "z", "at most 10000 keys");
  }

  @Test
  void tuplesAndBytesOfAReply() {
    topology.newDrpcStream("tuples").each(n -> Collections.nCopies(Integer.parseInt(n), 0));
    topology.newDrpcStream("text").map(n -> "é" + "x".repeat(Integer.parseInt(n)));
    LocalDriver driver = new LocalDriver(topology);
    int room = (2 << 20) - "[[\"\"]]".length() - 2;

    assertThat(Rig.json(driver.drpc("tuples", "200000")).size()).isEqualTo(200_000);
    assertRefused(driver, "tuples", "200001", "at most 200000 tuples");
    assertThat(driver.drpc("text", Integer.toString(room))).hasSize((2 << 20) - 1);
    assertRefused(driver, "text", Integer.toString(room + 1), "more than 2097152 bytes");
  }

  @Test
  void aReplyIsRefusedAsSoonAsItIsTooLarge() {
    AtomicInteger made = new AtomicInteger();
    topology
        .newDrpcStream("large")
        .each(LimitsTest::upTo)
        .map(n -> "x".repeat(LARGE_VALUE) + made.incrementAndGet());

    assertRefused(new LocalDriver(topology), "large", "100", "more than 2097152 bytes");
    assertThat(made).hasValue(Limits.REPLY_BYTES / LARGE_VALUE);
  }

  @Test
  void deadLettersInARequest() {
    Rig rig = Rig.wordCount();
    Replays replays = new Replays(rig.ingestor);

    assertThat(replays.replay(Collections.nCopies(100, "id"), rig.deadline()).done())
        .isEqualTo(100);
    assertStops(
        () -> replays.discard(Collections.nCopies(101, "id"), rig.deadline()),
        Kind.TOO_LARGE,
        "at most 100 dead letters");
  }

  @Test
  void parallelism() {
    in.parallelismHint(64);

    assertThat(Plan.of(topology).parallelism()).isEqualTo(64);
    assertThatThrownBy(() -> in.parallelismHint(65)).hasMessageContaining("from 1 to 64");
  }

  @Test
  void windowsThatARecordFallsInto() {
    Duration second = Duration.ofSeconds(1);
    in.groupBy(time -> "key")
        .window(Windows.sliding(Duration.ofSeconds(1_000), second), Instant::parse)
        .persistentAggregate("windows", count());
    LocalDriver driver = new LocalDriver(topology);

    driver.feed("in", "1970-01-01T00:00:00Z");

    assertThat(driver.state("windows")).hasSize(1_000);
    assertThatThrownBy(() -> Windows.sliding(Duration.ofSeconds(1_001), second))
        .hasMessageContaining("at most 1000 windows");
  }

  private static Item item(String line, int number) {
    return new Item(line.substring(0, 1), number);
  }

  private static List<Integer> upTo(String count) {
    return IntStream.range(0, Integer.parseInt(count)).boxed().toList();
  }

  private static void assertCause(LocalDriver driver, String phrase) {
    assertThat(driver.deadLetters())
        .map(DeadLetter::cause)
        .singleElement()
        .asString()
        .contains(phrase);
  }

  private static void assertRefused(LocalDriver driver, String function, String args, String why) {
    assertThatThrownBy(() -> driver.drpc(function, args))
        .hasMessageContaining(why)
        .cause()
        .isInstanceOfSatisfying(
            TineException.class, e -> assertThat(e.kind()).isEqualTo(Kind.TOO_LARGE));
  }
}
