package dev.tine.internal.operate;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Amendment;
import dev.tine.internal.catalog.Database;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Layout;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.StoredState;
import dev.tine.internal.catalog.View;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.log.Purge;
import java.util.List;
import java.util.Optional;

/**
 * Removes the generation that a rebuild has left over: the old one, or the new if it was given up.
 */
record Clearing(Steps steps) {
  private static final String CELLS_GONE = "files";

  void step() {
    Operation operation = steps.operation();
    Database database = steps.session().database();
    Layout layout = database.read(View::layout);
    Optional<Generation> leftover = layout.catalog().state(operation.target()).leftover();
    if (leftover.isEmpty()) {
      steps.commit(work -> operation.in(Operation.Phase.DONE));
      return;
    }
    Generation old = leftover.get();
    if (!operation.place().part().equals(CELLS_GONE)
        && (old.hasCells() || !layout.canReach(operation.target(), old))) {
      Operation next = deleteCells(layout, old);
      steps.commit(work -> next);
      return;
    }
    steps
        .barrier()
        .ifPresent(
            barrier -> {
              Purge purge = steps.purge();
              purge.runs(barrier, old.spaces());
              if (!old.store().isEmpty()
                  && !old.hasCells()
                  && layout.canReach(operation.target(), old)) {
                // Once the catalog lacks the generation, nobody can find its store.
                purge.copies(barrier, (txid, key) -> false);
              }
              steps.commit(this::forget);
            });
  }

  private Operation deleteCells(Layout layout, Generation old) {
    Operation operation = steps.operation();
    try {
      if (layout.canList(operation.target(), old)) {
        return steps
            .session()
            .database()
            .read(
                view ->
                    steps
                        .purge()
                        .deleteCells(view.snapshot(), old.space(), operation.place().after()))
            .map(last -> operation.at("", last))
            .orElse(operation.at(CELLS_GONE, ""));
      }
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.CONFLICT) {
        throw e;
      }
    }
    return operation
        .noting(
            List.of(
                "The earlier values of state '%s' in %s are no longer used, but their store cannot be reached or listed. Remove them there."
                    .formatted(operation.target(), old.store())))
        .at(CELLS_GONE, "");
  }

  private Operation forget(Work work) {
    Amendment next = new Amendment(work.catalog());
    next.change(
        steps.operation().target(),
        state -> new StoredState(state.id(), state.live(), state.next(), Optional.empty()));
    next.store(work.transaction());
    return steps.operation().in(Operation.Phase.DONE);
  }
}
