package dev.tine.internal.operate;

import dev.tine.internal.TineException;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.ledger.Amendment;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import java.util.List;
import java.util.Optional;

/**
 * Removes the generation that a rebuild has left over: the old one, or the new if it was given up.
 */
record Clearing(Desk desk, Operation operation) {
  private static final int PAGE_CELLS = 1_000;

  Operation step(Heads heads, Amendment amendment) {
    boolean inUse = heads.orders().liveName(operation.target()).equals(operation.generation());
    String name = inUse ? operation.settings().replaces() : operation.generation();
    Optional<FileStore> files = desk.ledger().filesOf(heads.manifest(), name);
    Operation last = operation;
    if (operation.place().part() == 0) {
      Optional<Operation> further = page(heads, name, files.isPresent());
      if (further.isPresent()) {
        return further.get();
      }
      last =
          operation.noting(
              List.of(
                  "The values stored as '%s' are no longer used, but their store cannot be reached or listed. Remove them there."
                      .formatted(name)));
    } else if (files.isPresent()) {
      String mark = desk.ledger().mark(heads, name);
      for (int lane = 0; lane < heads.count(); lane++) {
        List<String> names = files.get().list(desk.addresses().folder(name, mark, lane));
        if (!names.isEmpty()) {
          files.get().delete(names);
        }
      }
    }
    amendment.removeGeneration(name);
    return last.in(Operation.Phase.DONE);
  }

  /** Buries a page of the generation's cells, or returns nothing if they cannot be listed. */
  private Optional<Operation> page(Heads heads, String name, boolean inFiles) {
    if (!desk.ledger().canReach(heads.manifest(), name) || !desk.ledger().canList(name)) {
      return Optional.empty();
    }
    OrderedStore store = desk.ledger().store();
    ItemKey after = Places.key(operation.place());
    OrderedStore.Page page;
    try {
      page =
          inFiles
              ? store.query(
                  Table.STATE,
                  desk.addresses().fileList(name).partition(),
                  Addresses.FIRST,
                  Addresses.LAST,
                  after,
                  PAGE_CELLS)
              : store.scan(Table.STATE, desk.addresses().cellsOf(name), after, PAGE_CELLS);
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.CONFLICT) {
        throw e;
      }
      return Optional.empty();
    }
    Places.bury(
        desk, operation, page.items().stream().map(Item::key).toList(), CellAddress::laneOf);
    return Optional.of(operation.at(Places.after(operation.place(), page.next()), 0, 0));
  }
}
