package dev.tine.internal.ingest;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.commit.Attachment;
import dev.tine.internal.commit.Change;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.commit.ReceiptChange;
import dev.tine.internal.commit.Session;
import dev.tine.internal.commit.Transaction;
import dev.tine.internal.commit.WriteSet;
import dev.tine.internal.layout.Layouts;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.read.Snapshot;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A piece of a batch, as a transaction for the commit protocol. */
final class PieceTransaction implements Transaction<PieceTransaction.Result> {
  /** A piece of so few messages is taken to compute in no time. */
  private static final int QUICK_MESSAGES = 10;

  /**
   * Finding a piece too slow takes a third of the time left, so halving it would use the time up.
   */
  private static final int PARTS_OF_A_SLOW_PIECE = 8;

  private final Session session;
  private final Layouts layouts;
  private final Piece piece;
  private final Gate gate;
  private final Tally before;
  private final int messagesAfter;
  private final Receipts receipts;
  private final List<ItemKey> reads = new ArrayList<>();
  private Map<ItemKey, Item> read = Map.of();
  private BitSet fresh = new BitSet();
  private long lastTick;

  /**
   * What a piece does.
   *
   * @param cells how many cells its states write
   * @param otherWrites how many other items it writes
   * @param wasOversized whether it was one message that is past a limit
   * @param fileStateFill as in {@link Outcome}
   */
  record Result(
      Tally tally,
      Footprint footprint,
      int cells,
      int otherWrites,
      boolean wasOversized,
      int fileStateFill,
      List<Outcome.Letter> firstDeadLetters) {
    /** How many of the piece's first messages would make about so many writes. At least one. */
    int messagesWithin(long writes) {
      return footprint.messagesWithin(writes, cells, otherWrites);
    }
  }

  /**
   * Takes a piece with its place in the batch.
   *
   * @param before what became of the batch's earlier pieces
   * @param messagesAfter how many of the batch's messages come after this piece
   */
  PieceTransaction(
      Session session, Layouts layouts, Piece piece, Gate gate, Tally before, int messagesAfter) {
    this.session = session;
    this.layouts = layouts;
    this.piece = piece;
    this.gate = gate;
    this.before = before;
    this.messagesAfter = messagesAfter;
    this.receipts = Receipts.of(piece, session.ledger().addresses());
    reads.addAll(receipts.keys());
    reads.addAll(gate.reads());
  }

  Receipts receipts() {
    return receipts;
  }

  @Override
  public List<ItemKey> reads() {
    return reads;
  }

  @Override
  public Map<ItemKey, Long> sharedReceipts() {
    return receipts.shared(session.now());
  }

  /** A shard has one invocation at a time. */
  @Override
  public String holder() {
    return piece.shardDigest();
  }

  @Override
  public boolean isQuick() {
    return piece.records().size() <= QUICK_MESSAGES;
  }

  @Override
  public boolean isNeeded(Map<ItemKey, Item> items) {
    gate.see(items);
    read = items;
    fresh = receipts.advance(items);
    return !fresh.isEmpty();
  }

  @Override
  public WriteSet<Result> prepare(LaneView lane) {
    lane.requireCurrentBuild();
    IdLists.Reader lists = keys -> readLists(keys, lane);
    receipts.loadLists(fresh, lists);
    Computation.Result computed = compute(lane);
    List<ReceiptChange> moved = receipts.changes(session.now(), lists);
    List<Change> cells = new ArrayList<>(computed.changes());
    cells.addAll(
        Rejections.cells(session.ledger().addresses(), piece, lane.owner(), computed.rejected()));
    cells.addAll(computed.aftermath().cells(lane.owner()));

    Tally tally = computed.tally();
    long resolved =
        fresh.stream()
            .filter(i -> piece.messages().get(i).identity() instanceof Identity.OfDeadLetter)
            .count();
    int stateCells = computed.changes().size();
    Result result =
        new Result(
            tally,
            computed.footprint(),
            stateCells,
            cells.size() - stateCells + moved.size(),
            computed.wasOversized(),
            computed.attachments().stream().mapToInt(Attachment::percentFull).max().orElse(0),
            Rejections.first(lane.owner(), computed.rejected(), before.messages()));
    return new WriteSet<>(
        cells,
        moved,
        computed.attachments(),
        new Head.Totals(tally.applied(), tally.deadLetters(), resolved),
        piece.stream().kind() == Guarantee.TRANSACTIONAL,
        computed.commitBefore(),
        splitting(result),
        gate.notes(tally),
        result);
  }

  /**
   * Which lists of ids are needed shows only as they are read. [lists-committed] The protocol has
   * judged those that it has read itself. If another may not have committed, the next attempt has
   * the protocol read that one too, and wait for it.
   */
  private List<Receipt> readLists(List<ItemKey> keys, LaneView lane) {
    if (keys.isEmpty()) {
      return List.of();
    }
    lane.keepAlive();
    Set<ItemKey> judged = new HashSet<>(reads);
    Heads before = session.heads();
    List<ItemKey> others = keys.stream().filter(key -> !judged.contains(key)).toList();
    Map<ItemKey, Item> found = others.isEmpty() ? Map.of() : session.ledger().store().get(others);
    List<ItemKey> open =
        keys.stream()
            .filter(
                key ->
                    found.get(key) instanceof Receipt list
                        && list.owner() != null
                        && !before.hasCommitted(list.owner()))
            .toList();
    if (!open.isEmpty()) {
      reads.addAll(open);
      throw lane.outOfDate();
    }
    return keys.stream()
        .map(
            key ->
                (judged.contains(key) ? read : found).get(key) instanceof Receipt list
                    ? list
                    : Receipt.absent(key))
        .toList();
  }

  private Computation.Result compute(LaneView lane) {
    long now = session.now();
    long tooSlowAt = now + session.millisLeft() / 3;
    Runnable tick =
        () -> {
          long time = session.now();
          if (time != lastTick) {
            lastTick = time;
            lane.keepAlive();
            if (piece.messages().size() > 1 && time > tooSlowAt) {
              throw Cut.into(PARTS_OF_A_SLOW_PIECE, piece);
            }
          }
        };
    Snapshot snapshot = Snapshot.asOf(session.ledger(), layouts, session.heads());
    Workspace.Shared shared =
        new Workspace.Shared(session.ledger().plan(), layouts, lane, snapshot, now, tick);
    try {
      return new Computation(piece, receipts, fresh, shared, this::requireFewFailures).run();
    } catch (TineException e) {
      // A state that the batch only reads has had its files replaced since the heads were read.
      throw e.kind() == Kind.UNAVAILABLE && !Thread.currentThread().isInterrupted()
          ? lane.outOfDate()
          : e;
    }
  }

  private void requireFewFailures(int failed, int judged, Supplier<String> firstCause) {
    long earlierDuplicates =
        before.applied() + before.duplicates() + before.deadLetters() - before.fresh();
    long others = earlierDuplicates + piece.records().size() - judged + messagesAfter;
    gate.require(
        new Gate.Failures(before.failures() + failed, before.fresh() + judged, others), firstCause);
  }

  /**
   * Splitting is wasteful if the first half of the messages would make most of the writes by
   * itself.
   */
  private WriteSet.Splitting splitting(Result result) {
    int messages = piece.messages().size();
    if (messages == 1) {
      return WriteSet.Splitting.IMPOSSIBLE;
    }
    long mostWrites = (result.cells() + (long) result.otherWrites()) * 3 / 4;
    return result.messagesWithin(mostWrites) < messages / 2
        ? WriteSet.Splitting.WASTEFUL
        : WriteSet.Splitting.CHEAP;
  }
}
