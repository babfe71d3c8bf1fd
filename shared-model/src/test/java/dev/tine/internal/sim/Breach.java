package dev.tine.internal.sim;

import java.util.List;

/** Ways to break the commit protocol, each by a patch to the engine's source. */
enum Breach {
  /** [undo-absent-keys] As in Trident, only a replay that has a key repairs it. */
  UNDO_LEAVES_CELLS(
      new Patch("ingest/Recovery", "intent.sealable() ? List.of() :", "true ? List.of() :")),

  /** [undo-absent-keys] */
  UNDO_SKIPS_CELLS_NOT_YET_WRITTEN(
      new Patch("ingest/Recovery", "cell.epoch() > failedEpoch", "cell.epoch() != failedEpoch")),

  /** [fence-by-epoch] */
  A_CELL_IS_FENCED_BY_TXID_ALONE(cellsAlsoAccept("was.txid() == cell.txid()")),

  /** [fresh-epoch-for-writes] */
  PUBLISHING_KEEPS_THE_EPOCH(
      new Patch(
          "ingest/Lane",
          "return head.epoch() + 1;",
          "return head.epoch() + (head.open() == null && head.epoch() > 0 ? 0 : 1);")),

  /** [touch-receipts] */
  UNDO_SKIPS_RECEIPTS_NOT_YET_WRITTEN(
      new Patch(
          "ingest/Recovery",
          "return new Receipt(key, version, old.position(), old.prev(), old.owner(), expires);",
          "return null;")),

  /** [heads-before-receipts] */
  RECEIPTS_ARE_JUDGED_BY_LATER_HEADS(
      new Patch(
          "ingest/Attempt",
          "Math.min(before.committed(owner.lane()), reading.lanes().committed(owner.lane()))",
          "call.ledger.head(owner.lane()).committed()")),

  /** [read-committed] */
  A_QUERY_IGNORES_PREV(
      new Patch("read/Snapshot", "pending ? cell.prev() : cell.value()", "cell.value()")),

  /** [retry-overtaken-read] */
  AN_OVERTAKEN_QUERY_GOES_ON(new Patch("read/Snapshot", "overtaken.set(lane);", "")),

  A_QUERY_TRUSTS_A_LANE_TO_BE_QUIET(
      new Patch(
          "read/Snapshot", "reading.lanes().committed(lane) == earlier.committed(lane)", "true")),

  A_BUSY_RECEIPT_COUNTS_AS_COMMITTED(
      new Patch("ingest/Attempt", "if (owner.txid() > committed)", "if (false)")),

  A_REFUSED_WRITE_DOES_NOT_END_THE_ATTEMPT(
      new Patch("ingest/Lane", "!refused.isEmpty() && !haveLanded(refused)", "false")),

  A_HEAD_IS_RECOGNISED_BY_ITS_EPOCH_ALONE(
      new Patch(
          "ingest/Lane",
          "return written instanceof Cell",
          "return written instanceof Cell || written instanceof Head")),

  A_HEAD_IS_RECOGNISED_BY_ITS_ATTEMPT_ID_ALONE(
      new Patch(
          "ingest/Lane",
          "written.equals(stored)",
          "written instanceof Head mine && stored instanceof Head found"
              + " ? mine.attempt().equals(found.attempt()) : written.equals(stored)")),

  A_REFUSED_RECEIPT_IS_READ_AGAIN_AND_RETRIED(
      new Patch(
          "ingest/Lane",
          "if (!refused.isEmpty() && !haveLanded(refused))",
          """
          List<Put> again = new java.util.ArrayList<>();
          for (Put put : refused) {
            ItemKey key = put.item().key();
            again.add(
                put.item() instanceof dev.tine.internal.store.Receipt mine
                        && call.store().get(List.of(key)).get(key)
                            instanceof dev.tine.internal.store.Receipt old
                        && old.owner() == null
                        && java.util.Objects.equals(old.position(), mine.prev())
                    ? Put.replacing(old, new dev.tine.internal.store.Receipt(key, old.version() + 1,
                        mine.position(), mine.prev(), mine.owner(), mine.expires()))
                    : put);
          }
          refused = call.store().put(again);
          if (!refused.isEmpty() && !haveLanded(refused))""")),

  AN_ATTEMPT_UNDOES_ITSELF_WITHOUT_RAISING_THE_EPOCH(
      new Patch(
          "ingest/Recovery",
          "lane.claim();",
          """
          if (call.doubtful == null || !call.doubtful.commit().attempt().equals(open.attempt())) {
            lane.claim();
          }""")),

  A_PUT_FROM_A_CACHED_CELL_ONLY_NEEDS_A_LATER_EPOCH(
      new Patch("ingest/LaneCells", "|| known.epoch != lane.head().epoch()", ""),
      cellsAlsoAccept("was.epoch() < cell.epoch()")),

  AN_OVERTAKEN_UNDO_GOES_ON_WRITING(
      new Patch("ingest/Recovery", "cell.epoch() > failedEpoch", "false")),

  A_BATCH_IS_SEALED_BEFORE_IT_OWNS_ITS_RECEIPTS(
      new Patch(
          "ingest/Attempt",
          "lane.writeAll(receiptPuts);",
          "lane.seal(); lane.writeAll(receiptPuts);")),

  A_SEALED_BATCH_SKIPS_CELLS_BY_TXID(
      new Patch("ingest/Recovery", "cell.epoch() >= sealedEpoch", "cell.txid() >= txid")),

  AN_EVENT_ID_LEAVES_NO_RECEIPT(new Patch("ingest/Computation", "receipts.use(event);", "")),

  A_BUCKET_FORGETS_THAT_IT_HAS_SPILLED(new Patch("state/Bucket", "spilled |= value != null;", "")),

  UNDO_RESTORES_THE_RECEIPTS_OF_A_LATER_ATTEMPT(
      new Patch(
          "ingest/Recovery",
          "new Owner(lane.number(), txid, failedEpoch).equals(old.owner())",
          "old.owner() != null && old.owner().lane() == lane.number() && old.owner().txid() == txid")),

  A_DEAD_LETTER_SHOWS_BEFORE_ITS_COMMIT(
      new Patch(
          "read/DeadLetters", "&& cell.txid() <= lanes.committed(DeadLetter.laneOf(id))", ""));

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable, and so is a patch.
  final List<Patch> patches;

  Breach(Patch... patches) {
    this.patches = List.of(patches);
  }

  /** A weaker condition on the writes of cells than the store can be asked for. */
  private static Patch cellsAlsoAccept(String condition) {
    return new Patch(
        "store/MemoryStore",
        "!= put.expected()",
        "!= put.expected() && !(put.item() instanceof Cell cell && stored instanceof Cell was && "
            + condition
            + ")");
  }
}
