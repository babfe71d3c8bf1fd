package dev.tine.internal.sinks;

import dev.tine.internal.Rule;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.records.SinkCursor;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.StoreException;
import java.util.Optional;

/**
 * Sends one sink's pages. One txid takes a page, and after it has arrived another deletes its rows.
 * Whoever finds a page taken and not deleted may send it again, so nothing rests on the clock: it
 * only keeps senders from repeating each other's work.
 */
final class Sender {
  /** For so long batches leave a page to its sender. */
  private static final long LEASE_MILLIS = 30_000;

  /** For so long they do not try a destination that has failed. */
  private static final long BACKOFF_MILLIS = 60_000;

  /** For so long they let records gather after a file, so that files are few. */
  private static final long GATHER_MILLIS = 30_000;

  /** The sweep takes over a page that has not arrived after this wait. */
  private static final long PATIENCE_MILLIS = 3_000;

  private final Session session;
  private final Unsent unsent;
  private final Destination destination;
  private final String key;

  Sender(Session session, Unsent unsent, Destination destination) {
    this.session = session;
    this.unsent = unsent;
    this.destination = destination;
    this.key = SinkCursor.key(unsent.sink());
  }

  /** Sends what waits unless another does, and starts no page after an epoch millisecond. */
  void sendUntil(long end) {
    send(end, -1);
  }

  /** Likewise, but it does not go by the cursor's times. */
  void sweepUntil(long end) {
    Optional<Row> row = session.database().read(view -> view.snapshot().get(key));
    SinkCursor cursor = SinkCursor.in(row);
    if (cursor.isSending() && cursor.failure().isEmpty() && isTooEarly(cursor)) {
      session
          .database()
          .host()
          .sleep(Math.max(0, Math.min(PATIENCE_MILLIS, (end - session.now()) / 2)));
    }
    send(end, versionOf(row));
  }

  /** Takes the txid of a cursor whose times it may ignore. */
  private void send(long end, long overruled) {
    do {
      Optional<Unsent.Taken> next = session.writeAsAnyBuild(work -> take(work, overruled)).result();
      if (next.isEmpty()) {
        return;
      }
      Unsent.Taken taken = next.get();
      try {
        new Shipping(session, unsent, taken).to(destination);
      } catch (StoreException e) {
        throw failure(taken, e);
      }
      session.writeAsAnyBuild(work -> finish(work, taken));
      if (gathersAfter(taken)) {
        return;
      }
    } while (session.now() < end);
  }

  private Optional<Unsent.Taken> take(Work work, long overruled) {
    Optional<Row> row =
        work.keeps(Rule.PAGE_RESTS_ON_CURSOR)
            ? work.transaction().get(key)
            : work.transaction().snapshot().get(key);
    SinkCursor cursor = SinkCursor.in(row);
    if (isTooEarly(cursor) && versionOf(row) != overruled) {
      return Optional.empty();
    }
    Optional<Unsent.Taken> taken = unsent.next(work.view(), cursor);
    if (taken.isPresent()) {
      new SinkCursor(
              taken.get().page(), true, work.now() + LEASE_MILLIS, cursor.sent(), cursor.failure())
          .store(work.transaction(), unsent.sink());
    } else if (cursor.isSending() || !cursor.failure().isEmpty()) {
      // A slower sender has finished after all, or an erase has taken what was waiting.
      new SinkCursor(cursor.page(), false, 0, cursor.sent(), "")
          .store(work.transaction(), unsent.sink());
    }
    return taken;
  }

  private SinkCursor finish(Work work, Unsent.Taken taken) {
    SinkCursor cursor = SinkCursor.in(work.transaction().get(key));
    unsent.delete(work.transaction(), taken.rows());
    if (isOut(cursor, taken) || !work.keeps(Rule.SENDER_ENDS_ITS_OWN_PAGE)) {
      long notBefore = gathersAfter(taken) ? work.now() + GATHER_MILLIS : 0;
      new SinkCursor(cursor.page(), false, notBefore, cursor.sent() + taken.count(), "")
          .store(work.transaction(), unsent.sink());
    }
    return cursor;
  }

  /** Notes the cause for the status, and returns what to throw. */
  private StoreException failure(Unsent.Taken taken, StoreException cause) {
    String why = Sinks.cannotDeliver(unsent.sink(), String.valueOf(cause.getMessage()));
    session.writeInSpiteOfDeadline(
        transaction -> {
          SinkCursor cursor = SinkCursor.in(transaction.get(key));
          if (isOut(cursor, taken)) {
            new SinkCursor(cursor.page(), true, session.now() + BACKOFF_MILLIS, cursor.sent(), why)
                .store(transaction, unsent.sink());
          }
          return cursor;
        });
    return new StoreException(why, cause);
  }

  private boolean gathersAfter(Unsent.Taken taken) {
    return destination instanceof Destination.Folder && !taken.isFull();
  }

  /** A time that is further ahead than any that is ever set is that of a wrong clock. */
  private boolean isTooEarly(SinkCursor cursor) {
    long wait = cursor.notBefore() - session.now();
    return wait > 0 && wait <= 2 * BACKOFF_MILLIS;
  }

  private static boolean isOut(SinkCursor cursor, Unsent.Taken taken) {
    return cursor.isSending() && cursor.page().equals(taken.page());
  }

  private static long versionOf(Optional<Row> row) {
    return row.map(one -> one.last().txid()).orElse(0L);
  }
}
