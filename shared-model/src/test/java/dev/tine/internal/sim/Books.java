package dev.tine.internal.sim;

import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.sim.Sale.Flaw;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a {@link Shop} should hold, worked out in plain collections with none of the engine. */
final class Books {
  /** The sales that each commit counts, in the order of the commits. */
  private final List<List<Sale>> counted = new ArrayList<>();

  private final List<Sale> deadLetters = new ArrayList<>();
  private final Map<Integer, Sale> usedIds = new HashMap<>();
  private final Shop shop;
  private final History history;

  Books(Shop shop, History history) {
    this.shop = shop;
    this.history = history;
    history.commits().forEach(this::enter);
  }

  List<Sale> deadLetters() {
    return deadLetters;
  }

  List<Sale> counted() {
    return counted.stream().flatMap(List::stream).toList();
  }

  /**
   * The sales of every view that a query may have had: the commits that came before it began, and
   * in each lane any number of the next ones.
   */
  List<List<Sale>> views(int commitsBefore) {
    List<List<Sale>> views = new ArrayList<>();
    views.add(counted.subList(0, commitsBefore).stream().flatMap(List::stream).toList());
    for (int lane = 0; lane < Math.max(shop.lanes(), shop.nextLanes()); lane++) {
      for (List<Sale> start : List.copyOf(views)) {
        List<Sale> view = new ArrayList<>(start);
        for (int i = commitsBefore; i < counted.size(); i++) {
          if (history.commits().get(i).lane() == lane) {
            view.addAll(counted.get(i));
            views.add(List.copyOf(view));
          }
        }
      }
    }
    return views;
  }

  long[] byItem(List<Sale> sales) {
    long[] sums = new long[shop.items()];
    sales.forEach(sale -> sale.items().forEach(item -> sums[item] += sale.amount()));
    return sums;
  }

  static long total(List<Sale> sales) {
    return sales.stream().mapToLong(Sale::amount).sum();
  }

  private void enter(History.Commit commit) {
    List<Sale> sales = new ArrayList<>();
    for (Message message : commit.messages()) {
      Sale sale = Sale.parse(message.data());
      boolean replay = message.identity() instanceof Identity.OfDeadLetter;
      if (replay && !deadLetters.remove(sale)) {
        throw new Violation("A dead letter was replayed that was not pending: " + sale);
      }
      boolean good = sale.flaw() == Flaw.NONE || (replay && sale.flaw() == Flaw.UNTIL_REPAIRED);
      Sale first = good && shop.eventIds() ? usedIds.putIfAbsent(sale.id(), sale) : null;
      if (good && first == null) {
        sales.add(sale);
      } else if (!sale.equals(first)) {
        deadLetters.add(sale);
      }
    }
    counted.add(sales);
  }
}
