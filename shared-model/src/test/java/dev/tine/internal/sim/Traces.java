package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;

import dev.tine.internal.runs.Change;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.MemoryStore;
import java.math.BigDecimal;
import java.util.List;

/** Looks through all that is stored for what an erase should have removed. */
record Traces(Network network, Accounts accounts) {
  /** Checks the moment at which an erase ends. What stalled writers send later is never listed. */
  void requireNoCopies(long began) {
    requireEqual(
        "Files from before an erase that nothing lists",
        network.inventory.leaked(began),
        List.of());
    if (network.hasPostBefore(began)) {
      throw new Violation("A post from before an erase is still stored.");
    }
    requireNone();
  }

  void requireNone() {
    if (accounts.erased.isEmpty()) {
      return;
    }
    network.inventory.rowsInFiles().forEach(this::check);
    for (MemoryStore store : List.of(network.store, network.other)) {
      for (Item item : store.items()) {
        if (Network.Kind.of(item.key()) == Network.Kind.CELL) {
          check(item);
        }
        Network.entryIn(item).stream()
            .flatMap(entry -> entry.segments().stream())
            .filter(segment -> segment.inline().size() > 0)
            .forEach(segment -> network.inventory.rows(segment).forEach(this::check));
      }
    }
  }

  private void check(Row row) {
    for (Change change : row.changes()) {
      String text = change.value() == null ? "" : change.value().bytes().toString();
      for (Use use : accounts.erased) {
        boolean own =
            !accounts.active[use.subject()] && row.key().contains(Meter.subject(use.subject()));
        if (text.contains(use.encode().toString()) || (own && !text.isEmpty())) {
          throw new Violation(
              "Something of the erased %s is still stored under %s.".formatted(use, row.key()));
        }
      }
    }
  }

  private void check(Item cell) {
    for (String name : List.of("val", "prev")) {
      for (Use use : accounts.erased) {
        if (cell.attributes().map().get(name) instanceof BigDecimal total
            && total.longValue() / use.amount(1) % 10 != 0) {
          throw new Violation(
              "The erased %s is still in a cell: %s".formatted(use, Network.describe(cell)));
        }
      }
    }
  }
}
