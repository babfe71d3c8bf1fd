package dev.tine.internal.sim;

import dev.tine.Aggregators;
import dev.tine.Codec;
import dev.tine.Codecs;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.sim.Sale.Flaw;
import dev.tine.internal.store.Bytes;
import dev.tine.testing.InFiles;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One variant of the simulated topology. State "items" sums by item, "total" sums everything, and
 * "order", if there is one, is a reducer that lists the records in the order of their commits.
 *
 * @param nextLanes the hint of a second deploy that runs alongside
 * @param sealed whether the source is transactional
 * @param mixed whether a second, opaque source feeds the same states
 * @param bareTotal whether "total" is transactional, and so has no prev
 * @param rough whether "seen", a non-transactional state, counts each record
 * @param packedFor the declared size of "items", or 0 for a cell per key
 * @param place where "items" is kept, and with it "order"
 * @param padding added to each key, so that a few fill a bucket and one that grows spills
 */
record Shop(
    int lanes,
    int nextLanes,
    boolean sealed,
    boolean mixed,
    boolean bareTotal,
    boolean eventIds,
    boolean reducer,
    boolean rough,
    int packedFor,
    int items,
    int padding,
    Place place) {
  enum Place {
    HOME,
    APART,
    FILES
  }

  public record Item(String shelf, String name) {}

  private record Line(Item item, Sale sale) {}

  /** Has no stack trace, which would take longer to make than a batch does to run. */
  private static final class Bad extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Bad() {
      super("bad record", null, false, false);
    }
  }

  static Shop any(Dice dice) {
    boolean sealed = dice.percent(25);
    boolean mixed = sealed && dice.percent(40);
    boolean reducer = dice.percent(15);
    int lanes = dice.oneOf(1, 2, 2, 3);
    int packing = dice.oneOf(0, 0, 0, 0, 0, 0, 0, 1, 1, 2);
    return new Shop(
        lanes,
        dice.percent(15) ? dice.between(1, 3) : lanes,
        sealed,
        mixed,
        sealed && !mixed && dice.percent(60),
        !mixed && dice.percent(25),
        reducer,
        dice.percent(10),
        packing == 0 ? 0 : 1,
        packing == 2 ? 6 : 3,
        packing == 2 ? dice.between(804, 809) : 0,
        Place.values()[dice.oneOf(0, 0, 0, 0, 1, 2, 2)]);
  }

  Item item(int number) {
    return new Item("s", "i" + number + "x".repeat(padding));
  }

  Plan plan(int hint, boolean repaired) {
    Topology topology = new Topology("shop");
    Source<Sale> source = topology.newStream("sales", Shop::decode).parallelismHint(hint);
    if (sealed) {
      source.transactional();
    }
    if (eventIds) {
      source.dedupeBy(sale -> "e" + sale.id(), Duration.ofDays(1));
    }
    Stream<Sale> sales = mixed ? source.merge(topology.newStream("more", Shop::decode)) : source;
    State<Item, Long> byItem =
        sales
            .each(sale -> sale.items().stream().map(n -> new Line(item(n), sale)).toList())
            .groupBy(Line::item, Item.class)
            .persistentAggregate(
                "items",
                Aggregators.sum(line -> line.sale().amount()),
                packedFor == 0 ? Storage.opaque() : Storage.packed(packedFor));
    Stream<Sale> checked = sales.peek(sale -> check(sale, repaired));
    State<String, Long> total =
        checked.persistentAggregate(
            "total",
            Aggregators.combiner(
                "total",
                new Unsigned(),
                sale -> sale.flaw() == Flaw.UNSTORABLE ? Long.MIN_VALUE / 64 : sale.amount(),
                Long::sum,
                () -> 0L),
            bareTotal ? Storage.transactional() : Storage.opaque());
    if (rough) {
      checked
          .groupBy(Sale::number, Integer.class)
          .persistentAggregate("seen", Aggregators.count(), Storage.nonTransactional());
    }
    if (reducer) {
      checked.persistentAggregate(
          "order",
          Aggregators.reducer(
              "order", Codecs.text(), () -> "", (list, sale) -> list + sale.number() + ";"));
    }
    topology
        .newDrpcStream("both")
        .each(args -> IntStream.range(0, items).mapToObj(this::item).toList())
        .stateQuery(byItem, item -> item, (item, sum) -> sum == null ? 0 : sum)
        .stateQuery(total, sum -> State.GLOBAL, (sum, all) -> sum + " " + (all == null ? 0 : all));
    topology
        .newDrpcStream("shelf")
        .stateQuery(byItem, (reader, args) -> List.copyOf(reader.range("s")))
        .map(entry -> numberOf(entry.key().name()) + " " + entry.value());
    if (place == Place.FILES) {
      InFiles.states(topology, reducer ? new String[] {"items", "order"} : new String[] {"items"});
    }
    return Plan.of(topology);
  }

  int numberOf(String name) {
    return Integer.parseInt(name, 1, name.length() - padding, 10);
  }

  private static Sale decode(byte[] record) {
    Sale sale = Sale.parse(new Bytes(record));
    if (sale.flaw() == Flaw.UNREADABLE) {
      throw new Bad();
    }
    return sale;
  }

  private static void check(Sale sale, boolean repaired) {
    if (sale.flaw() == Flaw.THROWS || (sale.flaw() == Flaw.UNTIL_REPAIRED && !repaired)) {
      throw new Bad();
    }
  }

  /** Refuses a negative total, at a point where no one record is known to have caused it. */
  private static final class Unsigned implements Codec<Long> {
    private final Codec<Long> longs = Codecs.longs();

    @Override
    public String name() {
      return "unsigned";
    }

    @Override
    public byte[] encode(Long value) {
      if (value < 0) {
        throw new Bad();
      }
      return longs.encode(value);
    }

    @Override
    public Long decode(byte[] bytes) {
      return longs.decode(bytes);
    }
  }
}
