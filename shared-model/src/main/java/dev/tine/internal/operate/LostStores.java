package dev.tine.internal.operate;

import dev.tine.internal.TineException;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.ledger.Amendment;
import dev.tine.internal.ledger.Generations;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Histories;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the generations whose stores have lost them. An interrupted txid that wrote to one can
 * never be undone there, so its lane would hold up every operation, also the rebuild that is the
 * remedy.
 */
record LostStores(Desk desk) {
  /** Enough keys to reach every server of a store that spreads them. */
  private static final int PROBES = 64;

  /** The store's own words for having lost a generation, if it has. */
  Optional<String> lossOf(String generation) {
    String cells = desk.addresses().cellsOf(generation);
    try {
      desk.ledger()
          .store()
          .get(
              IntStream.range(0, PROBES)
                  .mapToObj(i -> new ItemKey(Table.STATE, cells + i, "-"))
                  .toList());
      return Optional.empty();
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.CONFLICT) {
        throw e;
      }
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /**
   * Marks the lost generations as outdated, and returns whether there were any. It spares a state
   * that could not be rebuilt, since its store may only be named wrongly.
   */
  boolean outdate() {
    Heads heads = desk.ledger().read();
    Generations generations = desk.ledger().generations(heads);
    List<String> rebuildable =
        desk.plan().states().stream()
            .filter(
                state ->
                    desk.plan().whyNotRebuilt(state).isEmpty()
                        && Histories.gap(heads.manifest(), desk.plan(), state, desk.session().now())
                            .isEmpty())
            .map(StateSpec::name)
            .toList();
    List<String> lost =
        heads.manifest().states().keySet().stream()
            .filter(
                name ->
                    rebuildable.contains(Addresses.stateOf(name))
                        && !generations.isOutdated(name)
                        && lossOf(name).isPresent())
            .toList();
    if (!lost.isEmpty()) {
      Amendment amendment = new Amendment(desk.ledger(), heads.manifest());
      lost.forEach(amendment::outdate);
      // If another writer has changed the manifest first, the next turn comes here again.
      amendment.store();
    }
    return !lost.isEmpty();
  }
}
