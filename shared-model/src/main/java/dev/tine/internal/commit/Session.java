package dev.tine.internal.commit;

import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.ledger.Writer;
import dev.tine.internal.store.StoreException;

/** The commits of one invocation, which share its deadline. */
public final class Session {
  /** The store has retried each request already, so few failures are worth another attempt. */
  private static final int STORE_FAILURES = 3;

  private final Context context;
  private int storeFailures;

  Session(Context context) {
    this.context = context;
  }

  /**
   * Makes attempts until the transaction has committed, or cannot in this invocation. Whatever the
   * transaction itself throws is passed on, once the lane is free again.
   */
  public <R> Answer<R> commit(Transaction<R> transaction) {
    return run(transaction, false);
  }

  /** Prepares the transaction on a lane's cells, and writes none of it. */
  public <R> Answer<R> rehearse(Transaction<R> transaction) {
    return run(transaction, true);
  }

  /** The ledger, over a store that waits for capacity no longer than this invocation can. */
  public Ledger ledger() {
    return context.ledger();
  }

  /** The heads as they were last read. */
  public Heads heads() {
    return context.heads().latest();
  }

  /** Reads the heads again, and makes the manifest cover this deploy and a first lane. */
  public Heads register() {
    while (true) {
      try {
        context.heads().readAll(context.ledger());
        context.heads().register(context.ledger(), 1, context.writer());
        return heads();
      } catch (Interruption e) {
        // Another writer has changed the manifest, and so has made progress.
      }
    }
  }

  /** Deletes the intents that failed attempts have left, which hold the keys of their cells. */
  public void deleteSpentIntents() {
    for (int lane = 0; lane < heads().count(); lane++) {
      new IntentStore(ledger(), lane).sweep();
    }
  }

  public Writer writer() {
    return context.writer();
  }

  public long now() {
    return context.clock().now();
  }

  public long millisLeft() {
    return context.clock().millisLeft();
  }

  /** The most writes that a txid which starts now could have. */
  public long mostWrites() {
    return context.pace().mostWrites(millisLeft());
  }

  public int recoveries() {
    return context.counts().recoveries;
  }

  public int laneWaits() {
    return context.counts().laneWaits;
  }

  private <R> Answer<R> run(Transaction<R> transaction, boolean rehearsal) {
    Attempts<R> attempts = new Attempts<>(now());
    int waits = 0;
    while (true) {
      try {
        context.clock().requireTime("between two txids");
        return new Protocol<>(context, transaction, attempts).run(rehearsal);
      } catch (Interruption e) {
        attempts.interrupted(e.reason());
        switch (e.reason()) {
          case STALE -> {}
          case LOST_WRITE -> context.clock().backOff(waits++);
          // A writer with a ticket is next in line, and a pause would only let others pass it.
          case LOST_LANE -> context.clock().backOff(attempts.ticket().isPresent() ? 0 : waits++);
          case OUT_OF_TIME -> {
            String cause =
                context.keeper().wasThrottled() ? " The store was throttling requests." : "";
            return new Answer.Retry<>(e.getMessage() + cause);
          }
        }
      } catch (StoreException e) {
        if (++storeFailures >= STORE_FAILURES || millisLeft() <= 0) {
          return new Answer.Retry<>("The store failed: " + e.getMessage());
        }
        context.clock().backOff(waits++);
      }
    }
  }
}
