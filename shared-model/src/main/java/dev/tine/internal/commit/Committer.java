package dev.tine.internal.commit;

import dev.tine.internal.Host;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Ledger;

/**
 * A process's way into the commit protocol. It keeps what the process remembers from one invocation
 * to the next, and serves one invocation at a time.
 */
public final class Committer {
  private final Ledger ledger;
  private final Host host;
  private final String build;
  private final KnownHeads heads;
  private final Pace pace = new Pace();
  private final Shortcuts shortcuts = new Shortcuts();

  /** Takes a name of the build that differs whenever the code does. */
  public Committer(Ledger ledger, Host host, String build) {
    this.build = build;
    this.ledger = ledger;
    this.host = host;
    this.heads = new KnownHeads(Heads.none(ledger.addresses()));
  }

  /** Starts an invocation, which must have returned by this epoch millisecond. */
  public Session start(long deadline) {
    Clock clock = new Clock(host, deadline);
    LeaseKeeper keeper = new LeaseKeeper(clock);
    return new Session(
        new Context(
            ledger.with(keeper),
            build,
            clock,
            keeper,
            heads,
            pace,
            shortcuts,
            new Context.Counts()));
  }
}
