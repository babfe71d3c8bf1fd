package dev.tine.internal.operate;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.ledger.Amendment;
import dev.tine.internal.ledger.Generations;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.read.Status;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.Orders;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Closes the windows that end by a time, and makes the outbox entries of their keys. */
record Close(Desk desk, Outbox outbox, Instant before) implements Procedure {
  private static final int SOURCES_NAMED = 5;

  @Override
  public Operation.Kind kind() {
    return Operation.Kind.CLOSE;
  }

  @Override
  public boolean isSame(Operation operation) {
    return operation.target().equals(before.toString());
  }

  @Override
  public Operation begin(Heads heads, Amendment amendment) {
    long now = desk.session().now();
    if (before.isAfter(Instant.ofEpochMilli(now))) {
      throw new TineException(
          Kind.BAD_REQUEST,
          "%s is in the future, and a close cannot be taken back.".formatted(before));
    }
    if (!before.truncatedTo(ChronoUnit.MILLIS).equals(before)
        || !WindowScheme.nearestTime(before).equals(before)) {
      throw new TineException(
          Kind.BAD_REQUEST, "The time of a close is a whole millisecond from the year 1 on.");
    }
    Generations generations = desk.ledger().generations(heads);
    triggers()
        .forEach(trigger -> desk.ledger().requireOrdered(generations.live(trigger.state()).name()));
    Orders orders = amendment.orders();
    // [close-never-goes-back]
    long closed = Math.max(orders.closedBefore(), before.toEpochMilli());
    amendment.set(orders.withClose(closed, orders.finalBefore()));
    List<String> notes =
        closed > before.toEpochMilli()
            ? List.of(
                "All that ends by %s was closed already.".formatted(Instant.ofEpochMilli(closed)))
            : List.of();
    return Operation.begun(
            orders.version(),
            kind(),
            before.toString(),
            desk.session().writer().build(),
            now,
            new Operation.Settings(false, false, orders.finalBefore(), ""),
            Operation.Phase.CLOSING)
        .noting(notes);
  }

  @Override
  public Operation step(Heads heads, Operation operation, Amendment amendment) {
    long closed = heads.orders().closedBefore();
    if (operation.phase() == Operation.Phase.CLOSING) {
      amendment.set(heads.orders().withClose(closed, closed).raised());
      return operation.in(Operation.Phase.EMITTING);
    }
    long earlier = operation.settings().finalBefore();
    return new Emission(desk, outbox, closed > earlier ? triggers() : List.of())
        .step(operation, (rules, key) -> rules.endsBy(key, closed) && !rules.endsBy(key, earlier))
        .map(page -> operation.at(page.next(), page.made(), 0))
        .orElseGet(() -> operation.noting(warnings(heads)).in(Operation.Phase.DONE));
  }

  private List<Trigger<?, ?>> triggers() {
    return desk.plan().triggers().stream()
        .filter(trigger -> trigger.condition().isEmpty())
        .toList();
  }

  private List<String> warnings(Heads heads) {
    Status status = desk.queries().status();
    List<String> warnings = new ArrayList<>();
    triggers().stream()
        .filter(trigger -> desk.ledger().generations(heads).isOutdated(trigger.state()))
        .forEach(
            trigger ->
                warnings.add(
                    "The store of state '%s' was lost during this close, so entries of '%s' are missing."
                        .formatted(trigger.state().name(), trigger.name())));
    if (status.pendingDeadLetters() > 0) {
      warnings.add(
          "Dead letters are pending: %s. If they are replayed, they cannot change a closed window."
              .formatted(status.pendingDeadLetters()));
    }
    status.held().stream()
        .limit(SOURCES_NAMED)
        .forEach(
            held ->
                warnings.add(
                    "%s is held, so its records may come too late."
                        .formatted((held.source() + " " + held.shard()).strip())));
    status.shards().stream()
        .filter(shard -> shard.position().arrived() < before.toEpochMilli())
        .limit(SOURCES_NAMED)
        .forEach(
            shard ->
                warnings.add(
                    "The last record applied from %s %s arrived at %s, so that shard is behind or idle."
                        .formatted(
                            shard.source(),
                            shard.shard(),
                            Instant.ofEpochMilli(shard.position().arrived()))));
    return warnings;
  }
}
