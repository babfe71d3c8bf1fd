package dev.tine.storm;

import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.reducer;
import static dev.tine.Aggregators.sum;
import static dev.tine.storm.Operations.fields;
import static dev.tine.storm.Operations.global;
import static dev.tine.storm.Operations.log;
import static dev.tine.storm.Operations.lookup;
import static dev.tine.storm.Operations.memory;

import dev.tine.Codecs;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.storm.Operations.TridentAppend;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.storm.trident.TridentState;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.FilterNull;
import org.apache.storm.trident.operation.builtin.MapGet;
import org.apache.storm.trident.operation.builtin.Sum;
import org.apache.storm.trident.state.BaseStateUpdater;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.trident.testing.Split;
import org.apache.storm.trident.tuple.TridentTuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** States hold, and DRPC functions reply, what Trident's do. */
@ExtendWith(SharedStorm.class)
@Timeout(300)
class StatesTest {
  private static final String USERS = "u0 u1 u2 u3 u4 nobody u0";
  private static final String ITEMS = "i0 i1 i2 i3 i4 i5 i6";

  @Test
  void wordCountAgrees(Twins twins) throws Exception {
    TridentState storm =
        twins
            .tridentSales("sales")
            .groupBy(fields("item"))
            .persistentAggregate(memory(), new Count(), fields("count"))
            .parallelismHint(3);
    twins
        .tridentDrpc("words")
        .each(fields("args"), new Split(), fields("word"))
        .groupBy(fields("word"))
        .stateQuery(storm, fields("word"), new MapGet(), fields("count"))
        .each(fields("count"), new FilterNull())
        .aggregate(fields("count"), new Sum(), fields("sum"));
    State<String, Long> tine =
        twins
            .tineSales("sales")
            .parallelismHint(3)
            .groupBy(Sale::item)
            .persistentAggregate("counts", count());
    twins
        .tine
        .newDrpcStream("words")
        .each(Operations::split)
        .stateQuery(tine)
        .filterNull()
        .aggregate(sum());

    twins.ask("words", "i1 i2 zebra", "i3 i3", "zebra", "").assertAgree();
  }

  @Test
  void groupedAndGlobalCombinersAndReducersAgree(Twins twins) throws Exception {
    var storm = twins.tridentSales("sales");
    Stream<Sale> tine = twins.tineSales("sales");

    global(
        twins,
        "total",
        storm.persistentAggregate(memory(), fields("amount"), new Sum(), fields("total")),
        tine.persistentAggregate("total", sum(Sale::amount)));
    global(
        twins,
        "history",
        storm.persistentAggregate(memory(), fields("item"), new TridentAppend(), fields("history")),
        tine.map(Sale::item).persistentAggregate("history", Operations.<String>append()));
    lookup(
        twins,
        "baskets",
        storm
            .groupBy(fields("user"))
            .persistentAggregate(memory(), fields("item"), new TridentAppend(), fields("basket")),
        tine.groupBy(Sale::user)
            .persistentAggregate(
                "baskets",
                reducer(
                    "append",
                    Codecs.text(),
                    () -> ">",
                    (String log, Sale sale) -> log + " " + sale.item())));

    twins.ask("baskets", USERS, "").assertAgree();
  }

  @Test
  void aStateFedByTwoMergedSourcesAgrees(Twins twins) throws Exception {
    lookup(
        twins,
        "spent",
        twins
            .trident
            .merge(twins.tridentSales("web"), twins.tridentSales("shop"))
            .groupBy(fields("user"))
            .persistentAggregate(memory(), fields("amount"), new Sum(), fields("spent")),
        twins
            .tineSales("web")
            .merge(twins.tineSales("shop"))
            .groupBy(Sale::user)
            .persistentAggregate("spent", sum(Sale::amount)));

    twins.ask("spent", USERS).assertAgree();
  }

  /** A refund closes an account; a sale doubles its balance first, so that order matters. */
  private static Long next(Long balance, long amount) {
    return amount < 0 ? null : (balance == null ? 0 : 2 * balance) + amount;
  }

  private static final class Accounts extends BaseStateUpdater<MemoryMapState<Long>> {
    private static final long serialVersionUID = 1L;

    @Override
    public void updateState(
        MemoryMapState<Long> state, List<TridentTuple> tuples, TridentCollector collector) {
      for (TridentTuple tuple : tuples) {
        List<List<Object>> key = List.of(List.of(tuple.getString(0)));
        state.multiPut(
            key, Collections.singletonList(next(state.multiGet(key).get(0), tuple.getLong(1))));
      }
    }
  }

  @Test
  void anUpdaterAgrees(Twins twins) throws Exception {
    lookup(
        twins,
        "balance",
        twins
            .tridentSales("sales")
            .partitionPersist(memory(), fields("user", "amount"), new Accounts()),
        twins
            .tineSales("sales")
            .partitionPersist(
                "balance",
                String.class,
                Codecs.longs(),
                (accounts, sales) -> {
                  for (Sale sale : sales) {
                    Long balance = next(accounts.get(sale.user()), sale.amount());
                    if (balance == null) {
                      accounts.remove(sale.user());
                    } else {
                      accounts.put(sale.user(), balance);
                    }
                  }
                }));

    twins.ask("balance", USERS).assertAgree();
  }

  @Test
  void newValuesAndAQueryDuringIngestAgree(Twins twins) throws Exception {
    TridentState stormStock =
        twins
            .tridentSales("deliveries")
            .groupBy(fields("item"))
            .persistentAggregate(memory(), fields("amount"), new Sum(), fields("stock"));
    State<String, Long> stock =
        twins
            .tineSales("deliveries")
            .groupBy(Sale::item)
            .persistentAggregate("stock", sum(Sale::amount));

    lookup(twins, "stock", stormStock, stock);
    log(twins, "changes", stormStock.newValuesStream(), stock.newValuesStream());
    log(
        twins,
        "checks",
        twins
            .tridentSales("sales")
            .stateQuery(stormStock, fields("item"), new MapGet(), fields("stock"))
            .project(fields("user", "stock")),
        twins
            .tineSales("sales")
            .stateQuery(stock, Sale::item, (sale, left) -> Arrays.asList(sale.user(), left)));

    twins.ask("stock", ITEMS).assertAgree();
  }
}
