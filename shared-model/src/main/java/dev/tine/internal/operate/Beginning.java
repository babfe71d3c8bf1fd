package dev.tine.internal.operate;

import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.Work;
import java.util.List;

/** The transaction in which an operation begins. */
record Beginning(Session session, Work work, Runner.Request request, Backlog backlog) {
  /** The operation at its start. */
  Operation operation(String target, long horizon, Operation.Phase phase) {
    return new Operation(
        work.transaction().snapshot().txid() + 1,
        request.kind(),
        target,
        session.build(),
        work.now(),
        request.options(),
        horizon,
        phase,
        Operation.Place.START,
        new Operation.Counts(0, 0, 0),
        List.of(),
        "");
  }
}
