package dev.tine.internal.sim;

import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a {@link Shop} should hold, worked out in plain collections with none of the engine. */
final class Books {
  final List<Sale> counted = new ArrayList<>();
  final List<Sale> deadLetters = new ArrayList<>();

  /** As of each txid, the total of each item and then that of all. */
  final List<long[]> byTxid = new ArrayList<>();

  private final Map<Integer, Sale> usedIds = new HashMap<>();
  private final long[] totals = new long[Shop.ITEMS + 1];
  private final Shop shop;

  Books(Shop shop, History history) {
    this.shop = shop;
    for (History.Commit commit : history.commits()) {
      if (commit.txid() > byTxid.size()) {
        byTxid.add(totals.clone());
      }
      commit.messages().forEach(message -> enter(message, commit.poison()));
    }
    byTxid.add(totals);
  }

  private void enter(Message message, boolean poison) {
    Sale sale = Sale.parse(message.data());
    boolean replay = message.identity() instanceof Identity.OfDeadLetter;
    if (replay && !deadLetters.remove(sale)) {
      throw new Violation("A dead letter was replayed that was not pending: " + sale);
    }
    boolean good =
        !poison
            && (sale.flaw() == Sale.Flaw.NONE
                || (replay && sale.flaw() == Sale.Flaw.UNTIL_REPAIRED));
    Sale first = good && shop.ids() != Shop.Ids.NONE ? usedIds.putIfAbsent(sale.id(), sale) : null;
    if (good && first == null) {
      counted.add(sale);
      sale.items().forEach(item -> totals[item] += sale.amount());
      totals[Shop.ITEMS] += sale.amount();
    } else if (!sale.equals(first)) {
      deadLetters.add(sale);
    }
  }
}
