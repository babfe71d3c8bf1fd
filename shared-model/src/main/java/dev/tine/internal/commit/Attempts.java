package dev.tine.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.store.Receipt.Owner;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the attempts at one transaction pass on to each other. */
final class Attempts<R> {
  private record Published<R>(Owner owner, String attempt, R result, long started) {}

  private final long since;
  private @Nullable Published<R> published;
  private Optional<WaitingLine.Ticket> ticket = Optional.empty();
  private boolean lostLane;
  private boolean lostReceipt;
  private boolean mayOpenLane;

  Attempts(long now) {
    this.since = Math.max(1, now);
  }

  /** When the first attempt began. Of two reservations, the one that began earlier goes first. */
  long since() {
    return since;
  }

  void published(Owner owner, String attempt, R result, long started) {
    published = new Published<>(owner, attempt, result, started);
  }

  /** The answer for the attempt that published last, which is known to have committed. */
  Answer<R> committed(long now) {
    Published<R> last = requireNonNull(published);
    return new Answer.Committed<>(
        last.result(),
        last.owner().lane(),
        last.owner().txid(),
        last.attempt(),
        now - last.started());
  }

  /**
   * An attempt can fail and commit all the same, if the reply to its last write is lost. It has
   * done so if it is among the owners of committed receipts.
   */
  Optional<Answer<R>> confirm(Set<Owner> committed, long now) {
    return published != null && committed.contains(published.owner())
        ? Optional.of(committed(now))
        : Optional.empty();
  }

  /** Notes why an attempt ended. */
  void interrupted(Interruption.Reason reason) {
    lostLane |= reason == Interruption.Reason.LOST_LANE;
    mayOpenLane |= reason == Interruption.Reason.LOST_LANE;
    lostReceipt |= reason == Interruption.Reason.LOST_WRITE;
  }

  boolean hasLostLane() {
    return lostLane;
  }

  boolean hasLostReceipt() {
    return lostReceipt;
  }

  /** Whether a lane race has been lost since this transaction last opened a lane. */
  boolean mayOpenLane() {
    return mayOpenLane;
  }

  void openedLane() {
    mayOpenLane = false;
  }

  Optional<WaitingLine.Ticket> ticket() {
    return ticket;
  }

  void hold(Optional<WaitingLine.Ticket> next) {
    ticket = next;
  }
}
