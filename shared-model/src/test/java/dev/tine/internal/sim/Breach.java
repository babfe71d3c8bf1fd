package dev.tine.internal.sim;

import java.util.List;

/** Ways to break the commit protocol, each by a patch to the engine's source. */
enum Breach {
  /** [undo-absent-keys] As in Trident, only a replay that has a key repairs it. */
  UNDO_LEAVES_CELLS(
      new Patch("commit/Recovery", "intent.sealable() ? List.of() :", "true ? List.of() :")),

  /** [undo-absent-keys] */
  UNDO_SKIPS_CELLS_NOT_YET_WRITTEN(
      new Patch("commit/Recovery", "cell.epoch() > failedEpoch", "cell.epoch() != failedEpoch")),

  /** [fence-by-epoch] */
  A_CELL_IS_FENCED_BY_TXID_ALONE(cellsAlsoAccept("was.txid() == cell.txid()")),

  /** [fresh-epoch-for-writes] */
  PUBLISHING_KEEPS_THE_EPOCH(
      new Patch(
          "commit/LaneWriter",
          "return head.epoch() + 1;",
          "return head.epoch() + (head.open() == null && head.epoch() > 0 ? 0 : 1);")),

  /** [touch-receipts] */
  UNDO_SKIPS_RECEIPTS_NOT_YET_WRITTEN(
      new Patch(
          "commit/Recovery",
          "return new Receipt(key, version, old.position(), old.prev(), old.owner(), expires);",
          "return null;")),

  /** [heads-before-receipts] */
  RECEIPTS_ARE_JUDGED_BY_LATER_HEADS(
      new Patch(
          "commit/Protocol",
          "!before.hasCommitted(owner) || !after.hasCommitted(owner)",
          "owner.txid() > context.ledger().head(owner.lane()).committed()")),

  /** [read-committed] */
  A_QUERY_IGNORES_PREV(
      new Patch("layout/CellKind", "pending ? cell.prev() : cell.value()", "cell.value()")),

  /** [retry-overtaken-read] */
  AN_OVERTAKEN_QUERY_GOES_ON(new Patch("read/Snapshot", "overtaken.set(lane);", "")),

  A_QUERY_TRUSTS_A_LANE_TO_BE_QUIET(
      new Patch(
          "read/Snapshot", "reading.heads().committed(lane) == earlier.committed(lane)", "true")),

  A_BUSY_RECEIPT_COUNTS_AS_COMMITTED(
      new Patch(
          "commit/Protocol", "!before.hasCommitted(owner) || !after.hasCommitted(owner)", "false")),

  A_REFUSED_WRITE_DOES_NOT_END_THE_ATTEMPT(
      new Patch("commit/LaneWriter", "!refused.isEmpty() && !haveLanded(refused)", "false")),

  A_HEAD_IS_RECOGNISED_BY_ITS_EPOCH_ALONE(
      new Patch(
          "commit/LaneWriter",
          "return written instanceof Cell",
          "return written instanceof Cell || written instanceof Head")),

  A_HEAD_IS_RECOGNISED_BY_ITS_ATTEMPT_ID_ALONE(
      new Patch(
          "commit/LaneWriter",
          "written.equals(stored)",
          "written instanceof Head mine && stored instanceof Head found"
              + " ? mine.attempt().equals(found.attempt()) : written.equals(stored)")),

  A_REFUSED_RECEIPT_IS_READ_AGAIN_AND_RETRIED(
      new Patch(
          "commit/LaneWriter",
          "if (!refused.isEmpty() && !haveLanded(refused))",
          """
          List<Put> again = new java.util.ArrayList<>();
          for (Put put : refused) {
            ItemKey key = put.item().key();
            again.add(
                put.item() instanceof dev.tine.internal.store.Receipt mine
                        && context.store().get(List.of(key)).get(key)
                            instanceof dev.tine.internal.store.Receipt old
                        && old.owner() == null
                        && java.util.Objects.equals(old.position(), mine.prev())
                    ? Put.replacing(old, new dev.tine.internal.store.Receipt(key, old.version() + 1,
                        mine.position(), mine.prev(), mine.owner(), mine.expires()))
                    : put);
          }
          refused = context.store().put(again);
          if (!refused.isEmpty() && !haveLanded(refused))""")),

  AN_ATTEMPT_UNDOES_ITSELF_WITHOUT_RAISING_THE_EPOCH(
      new Patch(
          "commit/Recovery",
          "lane.claim();",
          "if (!self) { lane.claim(); }",
          "private final LaneWriter lane;",
          "private final LaneWriter lane; boolean self;"),
      new Patch(
          "commit/LanePicker",
          "new Recovery(context, lane.number(), lane.head(), \"\").run();",
          "Recovery undo = new Recovery(context, lane.number(), lane.head(), \"\"); undo.self = true; undo.run();")),

  A_PUT_FROM_A_CACHED_CELL_ONLY_NEEDS_A_LATER_EPOCH(
      new Patch("commit/LaneCells", "|| known.epoch != head.epoch()", ""),
      cellsAlsoAccept("was.epoch() < cell.epoch()")),

  AN_OVERTAKEN_UNDO_GOES_ON_WRITING(
      new Patch("commit/Recovery", "cell.epoch() > failedEpoch", "false")),

  A_BATCH_IS_SEALED_BEFORE_IT_OWNS_ITS_RECEIPTS(
      new Patch(
          "commit/Protocol",
          "lane.writeAll(receiptPuts);",
          "lane.seal(); lane.writeAll(receiptPuts);")),

  A_SEALED_BATCH_SKIPS_CELLS_BY_TXID(
      new Patch("commit/Recovery", "cell.epoch() >= sealedEpoch", "cell.txid() >= txid")),

  /** [reservations-write-nothing] */
  AN_INTENT_IS_CLEARED_AS_IF_IT_WERE_A_RESERVATION(
      new Patch(
          "commit/Protocol",
          "lane.publish(Intent.encode(set), 0);",
          "lane.publish(Intent.encode(set), lane.head().open() == null ? 0 : attempts.since());")),
  /**
   * [read-ahead-past-intent] A cell's own condition is a second guard, so this takes that away too.
   */
  A_CELL_THAT_WAS_READ_AHEAD_IS_TRUSTED(
      new Patch(
          "commit/ReadAhead",
          "listed.contains(key) ? cell.epoch() == open.epoch() :",
          "listed.contains(key) ||",
          "now.epoch() != before.epoch() + 1 || now.committed() != before.committed() + 1",
          "false"),
      cellsAlsoAccept("was.epoch() < cell.epoch()")),
  /** [file-before-cell] */
  A_FILE_IS_WRITTEN_AFTER_THE_COMMIT(
      new Patch(
          "commit/Protocol",
          "set.attachments().forEach(Attachment::write);",
          "",
          "lane.intents().delete(intent);",
          "set.attachments().forEach(Attachment::write);")),
  A_FILE_IS_NAMED_BY_ITS_TXID_ALONE(new Patch("layout/FileBacked", "lane.attempt()", "0")),
  /** [clean-up-behind-commit] */
  A_CLEAN_UP_DELETES_THE_FILES_OF_LATER_TXIDS(
      new Patch("files/Rewrite", "orElse(Long.MAX_VALUE) <= txid", "isPresent()")),
  /** [clean-up-behind-commit] */
  A_CLEAN_UP_COMES_BEFORE_THE_COMMIT(
      new Patch(
          "files/Rewrite",
          "Set<String> stored = before.files().keySet();",
          "cleanUp(); Set<String> stored = before.files().keySet();",
          "kept.addAll(before.files().keySet());",
          "")),
  /** [missing-file-stops] */
  A_MISSING_FILE_READS_AS_EMPTY(
      new Patch(
          "files/FileCache",
          "throw new MissingFile(name);",
          "return new SortedFile(Bytes.EMPTY);")),
  A_MERGE_KEEPS_THE_OLDER_VALUE(
      new Patch("files/Tournament", "Math.max(left, right)", "Math.min(left, right)")),
  /** [undo-in-own-store] */
  UNDO_LOOKS_FOR_CELLS_IN_THE_HOME_STORE(
      new Patch(
          "commit/Recovery",
          "context.store().get(left)",
          "context.ledger().home().get(left)",
          "context.store().put(puts)",
          "context.ledger().home().put(puts)"),
      new Patch(
          "ledger/Ledger",
          "public Plan plan() {",
          "public OrderedStore home() { return stores.home(); } public Plan plan() {")),
  AN_EVENT_ID_LEAVES_NO_RECEIPT(new Patch("ingest/Computation", "receipts.use(event);", "")),

  A_BUCKET_FORGETS_THAT_IT_HAS_SPILLED(new Patch("layout/Bucket", "spilled |= value != null;", "")),

  UNDO_RESTORES_THE_RECEIPTS_OF_A_LATER_ATTEMPT(
      new Patch(
          "commit/Recovery",
          "new Owner(lane.number(), txid, failedEpoch).equals(old.owner())",
          "old.owner() != null && old.owner().lane() == lane.number() && old.owner().txid() == txid")),

  A_DEAD_LETTER_SHOWS_BEFORE_ITS_COMMIT(
      new Patch(
          "read/DeadLetters",
          "heads.committedValue((Cell) item, DeadLetter.laneOf(id))",
          "((Cell) item).value()"));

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
