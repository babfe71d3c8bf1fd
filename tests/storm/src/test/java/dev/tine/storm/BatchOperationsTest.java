package dev.tine.storm;

import static dev.tine.Aggregators.chain;
import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.sum;
import static dev.tine.storm.Operations.fields;
import static dev.tine.storm.Operations.log;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.CombinerAggregator;
import dev.tine.Stream;
import dev.tine.storm.Operations.Repeats;
import dev.tine.storm.Operations.TridentAppend;
import dev.tine.storm.Operations.TridentRepeats;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.storm.trident.JoinOutFieldsMode;
import org.apache.storm.trident.JoinType;
import org.apache.storm.trident.operation.BaseFilter;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.FirstN;
import org.apache.storm.trident.operation.builtin.Sum;
import org.apache.storm.trident.testing.Split;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Steps that work within a batch give the tuples that Trident's do. */
@ExtendWith(SharedStorm.class)
@Timeout(300)
class BatchOperationsTest {
  private static final class Amounts extends BaseFilter {
    private static final long serialVersionUID = 1L;
    private final long least;
    private final long greatest;

    Amounts(long least, long greatest) {
      this.least = least;
      this.greatest = greatest;
    }

    @Override
    public boolean isKeep(TridentTuple tuple) {
      long amount = tuple.getLongByField("amount");
      return amount >= least && amount <= greatest;
    }
  }

  @Test
  void eachMapFilterAndPeekAgree(Twins twins) throws Exception {
    List<String> peeked = new ArrayList<>();
    log(
        twins,
        "steps",
        twins
            .tridentSales("sales")
            .filter(new Amounts(0, 99))
            .project(fields("user", "amount"))
            .map(
                t -> new Values((t.getString(0) + " ").repeat((int) (t.getLong(1) % 3))),
                fields("text"))
            .each(fields("text"), new Split(), fields("word"))
            .peek(tuple -> {})
            .project(fields("word")),
        twins
            .tineSales("sales")
            .filter(sale -> sale.amount() >= 0)
            .map(sale -> (sale.user() + " ").repeat((int) (sale.amount() % 3)))
            .each(Operations::split)
            .peek(peeked::add));

    twins.assertAgree();
    assertThat(peeked).contains("u0", "u4");
  }

  @Test
  void everyKindOfAggregatorAgreesAlsoOnEmptyBatches(Twins twins) throws Exception {
    var storm = twins.tridentSales("sales").filter(new Amounts(8, 99));
    Stream<Sale> tine = twins.tineSales("sales").filter(sale -> sale.amount() >= 8);

    log(
        twins,
        "combiner",
        storm.aggregate(fields("amount"), new Sum(), fields("sum")),
        tine.aggregate(sum(Sale::amount)));
    log(
        twins,
        "reducer",
        storm.aggregate(fields("item"), new TridentAppend(), fields("items")),
        tine.map(Sale::item).aggregate(Operations.<String>append()));
    log(
        twins,
        "general",
        storm.aggregate(fields("item"), new TridentRepeats(), fields("repeat")),
        tine.aggregate(new Repeats()));

    twins.assertAgree();
  }

  @Test
  void partitionAggregatesAgree(Twins twins) throws Exception {
    var storm = twins.tridentSales("sales").filter(new Amounts(8, 99));
    Stream<Sale> tine = twins.tineSales("sales").filter(sale -> sale.amount() >= 8);

    log(
        twins,
        "combiner",
        storm.partitionAggregate(new Count(), fields("count")),
        tine.partitionAggregate(count()));
    log(
        twins,
        "reducer",
        storm.partitionAggregate(fields("item"), new TridentAppend(), fields("items")),
        tine.map(Sale::item).partitionAggregate(Operations.<String>append()));
    log(
        twins,
        "general",
        storm.partitionAggregate(fields("item"), new TridentRepeats(), fields("repeat")),
        tine.partitionAggregate(new Repeats()));

    twins.assertAgree();
  }

  @Test
  void groupedAndChainedAggregatesAgree(Twins twins) throws Exception {
    var storm = twins.tridentSales("sales");
    Stream<Sale> tine = twins.tineSales("sales");

    log(
        twins,
        "grouped",
        storm
            .groupBy(fields("user"))
            .aggregate(fields("item"), new TridentRepeats(), fields("repeat")),
        tine.groupBy(Sale::user).aggregate(new Repeats()));
    CombinerAggregator<Sale, ?, List<Long>> countAndSum =
        chain(count(), sum(Sale::amount), (n, sum) -> List.of(n, sum));
    log(
        twins,
        "combiners",
        storm
            .groupBy(fields("user"))
            .chainedAgg()
            .aggregate(new Count(), fields("count"))
            .aggregate(fields("amount"), new Sum(), fields("sum"))
            .chainEnd(),
        tine.groupBy(Sale::user)
            .aggregate(countAndSum)
            .map(user -> List.of(user.key(), user.value().get(0), user.value().get(1))));
    log(
        twins,
        "product",
        storm
            .chainedAgg()
            .partitionAggregate(fields("item"), new TridentRepeats(), fields("left"))
            .partitionAggregate(fields("item"), new TridentRepeats(), fields("right"))
            .chainEnd(),
        tine.partitionAggregate(chain(new Repeats(), new Repeats(), Map::entry)));

    twins.assertAgree();
  }

  @Test
  void mergeAndJoinsWithinABatchAgree(Twins twins) throws Exception {
    var storm = twins.tridentSales("sales");
    var stormSmall = storm.filter(new Amounts(-9, 3));
    var stormLarge = storm.filter(new Amounts(10, 99));
    Stream<Sale> tine = twins.tineSales("sales");
    Stream<Sale> small = tine.filter(sale -> sale.amount() <= 3);
    Stream<Sale> large = tine.filter(sale -> sale.amount() >= 10);
    BiFunction<JoinType, JoinType, org.apache.storm.trident.Stream> join =
        (left, right) ->
            twins.trident.join(
                stormSmall,
                fields("user"),
                stormLarge,
                fields("user"),
                fields("user1", "item1", "amount1", "user2", "item2", "amount2"),
                List.of(left, right),
                JoinOutFieldsMode.PRESERVE);

    log(twins, "merge", twins.trident.merge(stormSmall, stormLarge), small.merge(large));
    log(
        twins,
        "inner",
        join.apply(JoinType.INNER, JoinType.INNER),
        small.join(large, Sale::user, Sale::user, BatchOperationsTest::sideBySide));
    log(
        twins,
        "left",
        join.apply(JoinType.INNER, JoinType.OUTER),
        small.leftJoin(large, Sale::user, Sale::user, BatchOperationsTest::sideBySide));
    log(
        twins,
        "outer",
        join.apply(JoinType.OUTER, JoinType.OUTER),
        small.outerJoin(large, Sale::user, Sale::user, BatchOperationsTest::sideBySide));

    twins.assertAgree();
  }

  private static List<Object> sideBySide(Sale left, Sale right) {
    List<Object> absent = Collections.nCopies(3, null);
    List<Object> fields = new ArrayList<>(left == null ? absent : left.values());
    fields.addAll(right == null ? absent : right.values());
    return fields;
  }

  @Test
  void firstNMinAndMaxAgree(Twins twins) throws Exception {
    var storm = twins.tridentSales("sales");
    Stream<Sale> tine = twins.tineSales("sales");
    Comparator<Sale> byAmount = Comparator.comparing(Sale::amount);

    log(twins, "min", storm.minBy("amount"), tine.min(byAmount));
    log(twins, "max", storm.maxBy("amount"), tine.max(byAmount));
    // Trident's heap leaves the choice among equals open, so only amounts are compared.
    log(
        twins,
        "first",
        storm.applyAssembly(new FirstN(3, "amount", true)).project(fields("amount")),
        tine.firstN(3, byAmount.reversed()).map(Sale::amount));
    twins
        .tridentDrpc("sorted")
        .each(fields("args"), new Split(), fields("word"))
        .applyAssembly(new FirstN(3, "word"))
        .project(fields("word"));
    twins.tine.newDrpcStream("sorted").each(Operations::split).firstN(3, Comparator.naturalOrder());

    twins.askInOrder("sorted", "d b e a c", "b b a b", "z", "").assertAgree();
  }
}
