package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.store.StoreException;
import java.util.List;
import java.util.Optional;

/**
 * The commit protocol. It takes a transaction that has been computed, and runs none of the user's
 * code.
 *
 * <ol>
 *   <li>Check the transaction against every txid since its snapshot.
 *   <li>Store its segment, if that is too large to lie in the entry.
 *   <li>Put the entry for the next txid, on condition that its slot holds the earlier one.
 * </ol>
 *
 * <p>A writer that loses the race for a txid goes back to step 1. It also posts its segment, and
 * whoever commits next takes the posted ones along. Nothing is ever undone: a segment that no entry
 * lists has had no effect.
 */
final class Commit {
  /** After a computation this long, another txid has probably committed, if there are rivals. */
  private static final long FRESH_MILLIS = 20;

  /** After one this long, rivals may have come since this process last met any. */
  private static final long STALE_MILLIS = 2_000;

  /**
   * Every so many txids, a busy log's writer looks for posts although it has seen no contention.
   */
  private static final int LOOK_EVERY = 16;

  private static final int LONGEST_WAIT_MILLIS = 100;
  private static final int ENTRY_BYTES = 128 << 10;

  /** How a commit has ended. */
  sealed interface Result {}

  /**
   * The segment is in the log.
   *
   * @param led whether this writer put the entry
   */
  record Committed(Head head, Entry entry, boolean led, int races) implements Result {}

  /**
   * The transaction must be computed again. If the log has moved too far to tell, its segment may
   * have committed, and the new computation finds that out from what it reads.
   */
  record Conflict() implements Result {}

  private final Log log;
  private final Transaction transaction;
  private final Draft draft;
  private final Claims claims;
  private final ReadSet reads;
  private final long deadline;

  /** The txid up to which the transaction is known to hold. */
  private long checked;

  /** Whether any request has been sent by which the segment could commit. */
  private boolean sent;

  private boolean posted;
  private int races;

  Commit(Log log, Transaction transaction, Draft draft, Claims claims, long deadline) {
    this.log = log;
    this.transaction = transaction;
    this.draft = draft;
    this.claims = claims;
    this.reads = transaction.reads();
    this.deadline = deadline;
    this.checked = transaction.snapshot().txid();
  }

  /** Takes the epoch millisecond at which the transaction's snapshot was read. */
  Result run(long began) {
    Head head = transaction.snapshot().head();
    boolean fresh = log.host.now() - began < (log.rivals > 0 ? FRESH_MILLIS : STALE_MILLIS);
    List<Posts.Post> posts = List.of();
    boolean leads = false;
    for (int idle = 0, failures = 0; ; fresh = false) {
      try {
        if (!fresh) {
          long before = head.txid();
          leads = posted ? drawsLead(head, idle) : isTimeToLook(head);
          if (posted && !leads) {
            awaitLeader();
          }
          Posts.Reading reading = log.posts.readWith(log.follower, leads);
          head = reading.head();
          posts = reading.posts();
          idle = head.txid() == before ? idle + 1 : 0;
        }
        Optional<Result> ended = check(head);
        if (ended.isPresent()) {
          return ended.get();
        }
        log.requireTime(deadline);
        if (isFull(head)) {
          log.maintenance().makeRoom(deadline);
          continue;
        }
        if (!sent && claims.mustWait(head, draft)) {
          log.pause(idle);
          continue;
        }
        // After a request the log has probably moved on, and its posts may have yet to be read.
        if (draft.store(head) || (fresh && isTimeToLook(head) && !isContended(head))) {
          continue;
        }
        if (!posted && (races > 0 || isContended(head)) && post()) {
          posted = true;
          continue;
        }
        if (posted && !leads) {
          continue;
        }
        Group group = Group.of(log, head, posts, draft.segment(), ENTRY_BYTES);
        Optional<Committed> committed = append(head, group);
        if (committed.isPresent()) {
          return committed.get();
        }
      } catch (StoreException e) {
        // The put may have landed, or may yet. The ring tells, as it does after a refusal.
        if (log.host.now() >= deadline) {
          throw e;
        }
        log.pause(2 * ++failures);
      } catch (Stale e) {
        return new Conflict();
      }
    }
  }

  /** Step 1. It returns how the commit has ended, if it has. */
  private Optional<Result> check(Head head) {
    if (!head.reaches(checked)) {
      // The entries that would show its own commit are gone.
      if (sent
          || (log.host.keeps(Rule.CHECK_AGAINST_BASE)
              && !transaction.holdsIn(new Snapshot(log, head)))) {
        return Optional.of(
            log.host.keeps(Rule.UNKNOWN_OUTCOME_COMPUTES_AGAIN)
                ? new Conflict()
                : new Committed(head, head.next(List.of(), 0), false, 0));
      }
      draft.forgetStamp();
      checked = head.txid();
      return Optional.empty();
    }

    for (Entry entry : head.after(checked)) {
      // A refused put may have landed, and a post may have been taken along.
      if (entry.has(draft.id()) && log.host.keeps(Rule.FIND_OWN_SEGMENT)) {
        return Optional.of(new Committed(head, entry, false, races));
      }
    }
    if (reads.isChangedBy(log, head, head.segmentsAfter(checked))) {
      if (posted) {
        log.posts.withdraw(List.of(draft.id()));
      }

      return Optional.of(new Conflict());
    }
    checked = head.txid();
    if (draft.isTooOldFor(head.txid() + 1)) {
      draft.forgetStamp();
      posted = false;
    }
    return Optional.empty();
  }

  /** Step 3. */
  private Optional<Committed> append(Head head, Group group) {
    Entry entry = head.next(group.joined(log, head), log.host.now());
    sent = true;
    if (!log.ring.append(entry)) {
      if (++races > 1 && !posted) {
        log.pause(races);
      }
      return Optional.empty();
    }
    Head next = log.follower.appended(head, entry);
    log.posts.withdraw(group.spent());
    return Optional.of(new Committed(next, entry, true, races));
  }

  private boolean post() {
    sent = true;
    return log.posts.post(new Posts.Post(draft.stamp(), checked, draft.segment(), reads));
  }

  /** Whether the next txid's slot still holds part of the tail. */
  private boolean isFull(Head head) {
    return (head.txid() + 1 - log.tuning.slots() > head.manifest().folded()
            && log.host.keeps(Rule.FOLD_BEFORE_OVERWRITE))
        || head.tailBytes() > log.tuning.backlogBytes();
  }

  /** Whether writers have just been committing in groups, so that a lone put would be wasted. */
  private boolean isContended(Head head) {
    return head.last().filter(last -> last.segments().size() > 1 && isRecent(last)).isPresent();
  }

  /**
   * Whether a writer that has posted is to read the posts and commit them. If all did, the reads
   * would grow with the square of their number. The chance doubles for as long as the log stands
   * still.
   */
  private boolean drawsLead(Head head, int idle) {
    int group = head.last().map(last -> last.segments().size()).orElse(1);
    return Math.floorMod(log.host.random(), group) < 2 << Math.min(idle, 10);
  }

  /** The more writers wait, the less often each looks, as they share one partition's reads. */
  private void awaitLeader() {
    int millis = Math.min(LONGEST_WAIT_MILLIS, 2 + log.rivals * 7 / 10);
    log.host.sleep(millis / 2 + Math.floorMod(log.host.random(), millis));
  }

  private boolean isTimeToLook(Head head) {
    return log.hasCommitted
        && (head.txid() + 1) % LOOK_EVERY == 0
        && head.last().filter(this::isRecent).isPresent();
  }

  private boolean isRecent(Entry entry) {
    return Math.abs(log.host.now() - entry.time()) < 5 * FRESH_MILLIS;
  }
}
