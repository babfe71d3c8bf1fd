package dev.tine.internal.commit;

import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.ledger.Writer;
import dev.tine.internal.store.OrderedStore;

/** The parts that all attempts of one invocation work with. */
record Context(
    Ledger ledger,
    String build,
    Clock clock,
    LeaseKeeper keeper,
    KnownHeads heads,
    Pace pace,
    Shortcuts shortcuts,
    Counts counts) {
  /** What an invocation reports about its troubles. */
  static final class Counts {
    int recoveries;
    int laneWaits;
  }

  Writer writer() {
    return new Writer(build, clock.now(), () -> clock.newId() + clock.newId());
  }

  OrderedStore store() {
    return ledger.store();
  }

  /** How many lanes this deploy may write in. */
  int allowedLanes() {
    return ledger.plan().lanes();
  }
}
