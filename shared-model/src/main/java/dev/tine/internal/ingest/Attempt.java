package dev.tine.internal.ingest;

import dev.tine.internal.TineException;
import dev.tine.internal.read.CellReader;
import dev.tine.internal.read.Lanes;
import dev.tine.internal.read.Ledger;
import dev.tine.internal.read.Snapshot;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.Receipt.Owner;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The commit protocol: one try at committing one chunk as one txid. docs/guarantees.md explains why
 * it is safe; a name in brackets marks a rule that the simulation is known to catch the loss of.
 *
 * <p>Any failure ends the attempt. It is never resumed: the next one reads the receipts again, and
 * they decide what is still to do.
 */
final class Attempt {
  /** An attempt that has published, and what it has done if it commits. */
  record Published(Owner owner, Tally tally, Outcome.Commit commit) {}

  private final Invocation call;
  private final Chunk chunk;
  private final LanePicker picker;
  private final long started;
  private long lastTick;

  Attempt(Invocation call, Chunk chunk) {
    this.call = call;
    this.chunk = chunk;
    this.picker = new LanePicker(call, chunk.shard());
    this.started = call.host.now();
  }

  /** Runs all the steps, or with {@code rehearsal} only those that leave the chunk unapplied. */
  void run(boolean rehearsal) {
    // 1. Read heads, then receipts, and drop what committed receipts cover.
    Receipts receipts = readReceipts();
    Published doubtful = call.doubtful;
    if (doubtful != null && receipts.owners().contains(doubtful.owner())) {
      call.add(doubtful.tally(), doubtful.commit());
      return;
    }
    BitSet fresh = receipts.advance();
    if (fresh.isEmpty()) {
      call.add(new Tally(chunk.messages().size(), 0, 0, chunk.entries().size(), 0, 0), null);
      return;
    }

    // 2. Find a lane. If an attempt has died there, undo it and start again.
    Lane lane = picker.pick();
    LaneCells cells = LaneCells.of(call.warm, lane);
    try {
      // 3. Claim it. Publishing is a claim too, so this write is needed only to keep others off
      // while computing: after a lost race, or where user code must not see their half-done work.
      if (call.contended || call.plan().isOrdered()) {
        lane.claim();
      }

      // 4. Compute the new value of each key, and find the dead letters.
      Computation.Result result = compute(lane, cells, receipts, fresh);
      if (rehearsal) {
        giveUp(lane);
        call.add(result.tally(), null);
      } else {
        commit(lane, cells, receipts, result, resolvedIn(fresh));
      }
    } catch (RuntimeException e) {
      giveUp(lane);
      throw e;
    }
  }

  private void commit(
      Lane lane, LaneCells cells, Receipts receipts, Computation.Result result, int resolved) {
    // 5. Publish the intent. Every write that follows carries the epoch that this gives the head.
    Owner owner = new Owner(lane.number(), lane.txid(), lane.nextEpoch());
    List<Change> changes = new ArrayList<>(result.changes());
    changes.addAll(Rejections.cells(call.plan().layout(), chunk, owner, result.rejected()));
    List<Put> receiptPuts = receipts.puts(owner, call.host.now());
    requireTimeFor(changes.size() + receiptPuts.size());

    Tally tally = result.tally();
    Head.Totals totals = new Head.Totals(tally.applied(), tally.deadLetters(), resolved);
    boolean sealing = chunk.stream().kind() == Guarantee.TRANSACTIONAL;
    Intents intents = new Intents(call, lane);
    OpenIntent open = intents.store(Intent.encode(sealing, changes, receiptPuts, totals));
    try {
      lane.publish(open);
    } catch (Interruption e) {
      if (open.parts() > 0) {
        intents.sweep();
      }
      throw e;
    }
    // Not before now: a rival for the lane would have published as the very same owner.
    call.doubtful = new Published(owner, tally, report(lane, owner, tally));

    // 6. Write the receipts and the cells. A sealed txid can no longer be undone, so it must own
    // its receipts before it is sealed, and be sealed before it writes a cell.
    List<Put> cellPuts = new ArrayList<>(changes.size());
    changes.forEach(change -> cellPuts.add(change.put(owner.txid(), owner.epoch())));
    if (sealing) {
      lane.writeAll(receiptPuts);
      requireOpenWindows(result);
      lane.seal();
      lane.writeAll(cellPuts);
    } else {
      List<Put> puts = new ArrayList<>(receiptPuts);
      puts.addAll(cellPuts);
      lane.writeAll(puts);
      requireOpenWindows(result);
    }

    // 7. Commit.
    lane.commit(totals);
    call.add(tally, report(lane, owner, tally));
    call.warm.lanes = call.warm.lanes.with(lane.number(), lane.head());
    cells.committed(cellPuts.subList(0, result.changes().size()), lane.head().epoch());
    intents.delete(open);
  }

  /**
   * [heads-before-receipts] A receipt is judged by heads that were read before it. Later ones could
   * show its txid as committed by another attempt, after this one was undone. The heads that come
   * with the receipts serve to pick a lane, and to judge the next attempt's.
   */
  private Receipts readReceipts() {
    Receipts receipts = new Receipts(chunk, call.plan().layout());
    Lanes before = call.warm.lanes;
    Ledger.Reading reading = call.ledger.read(before, receipts.keys());
    call.warm.lanes = reading.lanes();
    receipts.take(reading.items());

    for (Owner owner : receipts.owners()) {
      // Heads only go back when a table is restored, and then what is remembered must not count.
      long committed =
          Math.min(before.committed(owner.lane()), reading.lanes().committed(owner.lane()));
      if (owner.txid() > committed) {
        requireExplained(owner, before);
        picker.outlast(owner);
        throw Interruption.stale("A receipt was busy.");
      }
    }
    return receipts;
  }

  /** An uncommitted receipt is an open intent's. Anything else means that the tables disagree. */
  private void requireExplained(Owner owner, Lanes before) {
    Lanes lanes = call.warm.lanes;
    if (owner.txid() <= lanes.committed(owner.lane())) {
      return;
    }
    Head earlier = owner.lane() < before.count() ? before.heads().get(owner.lane()) : null;
    boolean outlivedUndo =
        earlier != null
            && earlier.epoch() >= owner.epoch()
            && earlier.committed() < owner.txid()
            && earlier.open() == null;
    if (outlivedUndo || call.ledger.head(owner.lane()).epoch() < owner.epoch()) {
      throw new TineException(
          TineException.Kind.CONFLICT,
          ("A receipt is from txid %s of lane %s, which the state table knows nothing of. One of the"
                  + " two tables must have been restored. Restore both, whole, to one time.")
              .formatted(owner.txid(), owner.lane()));
    }
  }

  private Computation.Result compute(Lane lane, LaneCells cells, Receipts receipts, BitSet fresh) {
    long now = call.host.now();
    long tooSlowAt = now + call.millisLeft() / 3;
    Runnable tick =
        () -> {
          long time = call.host.now();
          if (time != lastTick) {
            lastTick = time;
            lane.keepAlive("computing a batch");
            if (chunk.messages().size() > 1 && time > tooSlowAt) {
              throw new Interruption(
                  Interruption.Reason.TOO_SLOW, "The batch computes too slowly.");
            }
          }
        };
    Snapshot snapshot = Snapshot.asOf(call.ledger, call.warm.lanes);
    return new Computation(call, chunk, receipts, fresh)
        .run(
            new Workspace.Shared(
                call, lane, cells, new CellReader(call.store()), snapshot, now, tick));
  }

  /** Half the time is left over, to undo the writes if need be. */
  private void requireTimeFor(int writes) {
    call.requireTime("before publishing a batch");
    if (chunk.messages().size() > 1 && call.warm.millisFor(writes) > call.millisLeft() / 2) {
      throw new Interruption(Interruption.Reason.TOO_MUCH, "The batch has too many writes.");
    }
  }

  private void requireOpenWindows(Computation.Result result) {
    if (call.host.now() >= result.commitBefore()) {
      throw Interruption.stale("A window has closed since the batch was computed.");
    }
  }

  /** Frees the lane and undoes what was written, unless the commit has landed or another has it. */
  private void giveUp(Lane lane) {
    try {
      if (lane.isTouched()) {
        new Recovery(call, lane.number(), lane.head(), "").run();
      }
    } catch (Interruption | StoreException e) {
      // Whoever next needs the lane, or one of the receipts, recovers it.
    }
  }

  private int resolvedIn(BitSet fresh) {
    boolean replay = chunk.messages().get(0).origin().kind() == Origin.Kind.REPLAY;
    return replay ? fresh.cardinality() : 0;
  }

  private Outcome.Commit report(Lane lane, Owner owner, Tally tally) {
    return new Outcome.Commit(
        owner.lane(),
        owner.txid(),
        lane.attempt(),
        tally.applied(),
        tally.deadLetters(),
        call.host.now() - started);
  }
}
