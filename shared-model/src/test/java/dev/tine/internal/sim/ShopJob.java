package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;
import static java.util.Objects.requireNonNull;

import dev.tine.State;
import dev.tine.internal.TineException;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.read.Status;
import dev.tine.internal.sim.Sale.Flaw;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sales for a {@link Shop}, with every reply and the end result checked against the books. */
final class ShopJob implements Job {
  private static final List<Flaw> FLAWS =
      List.of(Flaw.UNREADABLE, Flaw.THROWS, Flaw.UNSTORABLE, Flaw.UNTIL_REPAIRED);

  private final Shop shop;
  private final Plan plan;
  private final Plan next;
  private final Plan repaired;
  private final List<Sale> sales;
  private final Trace trace;

  ShopJob(Shop shop, List<Sale> sales, Trace trace) {
    this.shop = shop;
    this.sales = sales;
    this.trace = trace;
    this.plan = shop.plan(shop.lanes(), false);
    this.next = shop.nextLanes() == shop.lanes() ? plan : shop.plan(shop.nextLanes(), false);
    boolean repairable = sales.stream().anyMatch(sale -> sale.flaw() == Flaw.UNTIL_REPAIRED);
    this.repaired = repairable ? shop.plan(shop.nextLanes(), true) : null;
  }

  /** A few sales of a few items, so that writers meet. Some are bad, repeated or reuse an id. */
  static ShopJob any(Dice dice, Trace trace) {
    Shop shop = Shop.any(dice);
    int flaws = dice.oneOf(0, 0, 0, 20);
    List<Sale> sales = new ArrayList<>();
    int count = dice.between(4, 9);
    for (int number = 0; number < count; number++) {
      List<Integer> all = new ArrayList<>(IntStream.range(0, shop.items()).boxed().toList());
      List<Integer> items = new ArrayList<>();
      for (int left = dice.between(1, shop.items() * 2 / 3); left > 0; left--) {
        items.add(dice.take(all));
      }
      Sale earlier = shop.eventIds() && !sales.isEmpty() ? dice.pick(sales) : null;
      // Whether the copy of a sale that has been repaired is a repeat or fails is a race.
      if (earlier != null && earlier.flaw() != Flaw.UNTIL_REPAIRED && dice.percent(40)) {
        sales.add(dice.percent(70) ? earlier : new Sale(earlier.id(), number, Flaw.NONE, items));
      } else {
        Flaw flaw = dice.percent(flaws) ? dice.pick(FLAWS) : Flaw.NONE;
        sales.add(new Sale(number, number, flaw, items));
      }
    }
    return new ShopJob(shop, sales, trace);
  }

  @Override
  public Plan plan() {
    return plan;
  }

  @Override
  public Supplier<Plan> anyDeploy(Dice dice) {
    Plan deployed = dice.percent(50) ? plan : next;
    return () -> deployed;
  }

  @Override
  public Plan repaired() {
    return repaired;
  }

  @Override
  public Set<String> apart() {
    return shop.place() == Shop.Place.APART ? Set.of("items") : Set.of();
  }

  @Override
  public List<Supply> supplies() {
    return List.of(
        new Supply(plan.streamNames(), sales.stream().map(Sale::encode).toList(), Set.of()));
  }

  @Override
  public Task query(Dice dice, History history) {
    int commitsBefore = history.commits().size();
    String function = dice.percent(65) ? "both" : dice.percent(50) ? "shelf" : "export";
    return new Task(
        function,
        List.of(),
        (engine, now) -> {
          List<long[]> reply;
          try {
            reply = ask(engine.queries(), function);
          } catch (StoreException e) {
            return () -> {};
          } catch (TineException e) {
            if (e.kind() != TineException.Kind.UNAVAILABLE) {
              throw e;
            }
            return () -> {};
          }
          return () -> check(function, reply, new Books(shop, history), commitsBefore);
        });
  }

  @Override
  public void verify(Queries queries, History history, long now) {
    Books books = new Books(shop, history);
    List<Sale> counted = books.counted();
    Contents contents = new Contents(queries);
    Map<Shop.Item, Long> items = new HashMap<>();
    counted.forEach(
        sale -> sale.items().forEach(n -> items.merge(shop.item(n), sale.amount(), Long::sum)));
    requireEqual("Totals by item", contents.of(plan.state("items")), items);
    requireGlobal(queries, "total", counted.isEmpty() ? null : Books.total(counted));
    if (shop.reducer()) {
      String order = counted.stream().map(s -> s.number() + ";").collect(Collectors.joining());
      requireGlobal(queries, "order", counted.isEmpty() ? null : order);
    }
    if (shop.rough()) {
      Map<?, ?> seen = contents.of(plan.state("seen"));
      requireEqual(
          "Sales that were not counted at least once",
          counted.stream().filter(sale -> !seen.containsKey(sale.number())).toList(),
          List.of());
    }
    requireEqual(
        "Dead letters",
        contents.deadLetters().stream().map(letter -> letter.data().toString()).sorted().toList(),
        books.deadLetters().stream().map(sale -> sale.encode().toString()).sorted().toList());
    if (!books.deadLetters().isEmpty() || shop.sealed()) {
      Status status = queries.status();
      requireEqual("Records in the status", (int) status.records(), counted.size());
      requireEqual(
          "Dead letters in the status",
          (int) status.pendingDeadLetters(),
          books.deadLetters().size());
    }
  }

  @Override
  public String toString() {
    return shop + " with " + sales;
  }

  private void requireGlobal(Queries queries, String name, Object expected) {
    String key = plan.state(name).keys().prefix(List.of(State.GLOBAL));
    requireEqual("State " + name, queries.values(plan.state(name), List.of(key)).get(0), expected);
  }

  /** Pairs: an item's total and the grand total for "both", else an item and its total. */
  private List<long[]> ask(Queries queries, String function) {
    List<long[]> rows = new ArrayList<>();
    if (function.equals("export")) {
      StateSpec<?, ?, ?> items = queries.plan().state("items");
      new Contents(queries)
          .export(
              items,
              (key, value) ->
                  rows.add(
                      new long[] {
                        shop.numberOf(requireNonNull(items.keys().texts(key).get(1))), (Long) value
                      }));
      return rows;
    }
    for (Object tuple :
        queries.drpc(function, "", java.util.stream.Stream::<Object>builder).build().toList()) {
      String[] pair = ((String) tuple).split(" ", -1);
      rows.add(new long[] {Long.parseLong(pair[0]), Long.parseLong(pair[1])});
    }
    return rows;
  }

  private void check(String function, List<long[]> rows, Books books, int commitsBefore) {
    trace.note(Event.CHECKED_QUERY);
    List<List<Sale>> views = books.views(commitsBefore);
    boolean right =
        function.equals("both")
            ? views.stream().anyMatch(view -> isWhole(rows, books.byItem(view), Books.total(view)))
            : isCommittedKeyByKey(rows, views.stream().map(books::byItem).toList());
    if (!right) {
      throw new Violation(
          "Query '%s' saw %s, but the committed totals were one of %s."
              .formatted(
                  function,
                  rows.stream().map(Arrays::toString).toList(),
                  views.stream().map(view -> Arrays.toString(books.byItem(view))).toList()));
    }
  }

  /** Named keys of opaque states show the same whole txids. */
  private boolean isWhole(List<long[]> rows, long[] items, long total) {
    return Arrays.equals(rows.stream().mapToLong(row -> row[0]).toArray(), items)
        && (shop.bareTotal() || rows.stream().allMatch(row -> row[1] == total));
  }

  /** Each key of a range is there once, with a value that was committed while it was read. */
  private boolean isCommittedKeyByKey(List<long[]> rows, List<long[]> views) {
    long[] seen = new long[shop.items()];
    rows.forEach(row -> seen[(int) row[0]] = row[1]);
    return rows.stream().map(row -> row[0]).distinct().count() == rows.size()
        && IntStream.range(0, seen.length)
            .allMatch(item -> views.stream().anyMatch(view -> view[item] == seen[item]));
  }
}
