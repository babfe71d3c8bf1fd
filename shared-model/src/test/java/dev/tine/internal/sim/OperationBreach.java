package dev.tine.internal.sim;

import java.util.List;

/**
 * Ways to break the rules of the history, the operations and the outbox, each by a patch to the
 * engine's source.
 */
enum OperationBreach {
  /** [orders-never-go-back] */
  A_TXID_OBEYS_OLDER_ORDERS_THAN_ITS_LANE(
      new Patch("commit/LaneWriter", "version < head.orders()", "false")),
  /** [heads-after-orders] */
  HEADS_MAY_BE_OLDER_THAN_THE_ORDERS(
      new Patch(
          "ledger/Ledger",
          "before.orders().version() != reading.heads().orders().version()",
          "before == null")),
  /** [receipts-after-orders] */
  RECEIPTS_MAY_BE_OLDER_THAN_THE_ORDERS(
      new Patch(
          "commit/Protocol",
          "orders != ordersVersion()",
          "false",
          "lane.obey(orders)",
          "lane.obey(ordersVersion())")),
  /** [barrier] */
  AN_OPERATION_DOES_NOT_WAIT_FOR_THE_LANES(
      new Patch("operate/Runner", "!haveAllLanesReached(heads)", "false")),
  /** [write-both-generations] */
  A_TXID_LEAVES_OUT_THE_NEW_GENERATION(
      new Patch(
          "ledger/Generations",
          "List.of(live(declared), filling.get())",
          "List.of(live(declared))")),
  /** [write-both-generations] */
  A_TXID_LEAVES_OUT_THE_LIVE_GENERATION(
      new Patch(
          "ledger/Generations",
          "List.of(live(declared), filling.get())",
          "List.of(filling.get())")),
  /** [replay-once] */
  A_REPLAY_IGNORES_THE_MARGIN(
      new Patch(
          "operate/Replay",
          "!Margin.decode(cell.value()).prints().has(operation.generation())",
          "true")),
  /** [replay-once] */
  A_REPLAY_TAKES_WHAT_A_TXID_WROTE_TO_BOTH(
      new Patch("operate/Replay", "&& !chunk.prints().has(operation.generation())", "")),
  /** [replay-under-old-close] */
  A_REPLAY_OBEYS_THE_LATEST_CLOSE(
      new Patch(
          "operate/Replay", "found.chunk().closedBefore()", "operation.settings().finalBefore()")),
  /** [old-code-stays-out] */
  OTHER_CODE_WRITES_DURING_A_REBUILD(
      new Patch(
          "commit/LaneView",
          "rebuild.isPresent() && !rebuild.get().build().equals(context.build())",
          "false")),
  /** [old-code-stays-out] */
  OLD_CODE_WRITES_AFTER_A_REBUILD(
      new Patch("commit/LaneView", "orders().barred().contains(context.build())", "false")),
  /** [check-generation-after-read] */
  A_QUERY_KEEPS_WHAT_IT_READ_OF_A_CLEARED_GENERATION(
      new Patch("read/Snapshot", "!generations.areLiveIn(now)", "false")),
  /** [rebuild-keeps-closed] */
  A_REBUILD_CHANGES_CLOSED_WINDOWS(
      new Patch("operate/Comparison", "requireClosedUnchanged(differences);", "")),
  /** [closed-stays-closed] */
  A_CLOSED_WINDOW_TAKES_RECORDS(
      new Patch("state/Lateness", "state.rules().endsBy(key, closedBefore)", "false")),
  /** [close-never-goes-back] */
  AN_EARLIER_CLOSE_OPENS_WINDOWS_AGAIN(
      new Patch(
          "operate/Close",
          "Math.max(orders.closedBefore(), before.toEpochMilli())",
          "before.toEpochMilli()")),
  /** [cancel-once] */
  A_REPEATED_CANCEL_SUBTRACTS_AGAIN(new Patch("operate/Cancel", "earlier != null", "false")),
  /** [cancel-where-held] The print is a second guard, so this lets a missing one pass too. */
  A_CANCEL_SUBTRACTS_BEFORE_THE_REPLAY(
      new Patch(
          "operate/Cancel",
          "holding.removeIf(generation -> !prints.has(generation.name()));",
          "",
          "!prints.matches(",
          "prints.has(generation.name()) && !prints.matches(")),
  /** [cancel-by-print] */
  A_CANCEL_SUBTRACTS_WHAT_OTHER_CODE_WOULD_ADD(
      new Patch(
          "operate/Cancel",
          "!prints.matches(generation.name(), ref.index(), trial.print(0))",
          "false")),
  /** [erased-stays-out] */
  A_TXID_STORES_A_SUBJECT_WHO_IS_BEING_ERASED(
      new Patch("ingest/Computation", "return subject.isPresent()", "return false"),
      new Patch(
          "ingest/Aftermath", "shared.lane().orders().erasing().ifPresent(bySubject::remove);", ""),
      new Patch("layout/Edits", "lane.orders().erasing()", "Optional.empty()")),
  /** [tombstones-stay] */
  AN_ERASE_DELETES_CELLS(
      new Patch(
          "operate/Places",
          "cells.stream().map(cell -> Change.tombstone(cell, now)).toList(),",
          "List.of(),",
          "long now = desk.session().now();",
          "desk.ledger().store().delete(some);")),
  /** [one-operation-at-a-time] */
  A_STEP_GOES_ON_AFTER_ITS_OPERATION_HAS_ENDED(
      new Patch("operate/Procedure", "throw new Overtaken();", "")),
  /** [one-operation-at-a-time] */
  A_STEP_DISCARDS_LETTERS_AFTER_ITS_ERASE_HAS_ENDED(
      new Patch("operate/EraseLetters", "Procedure.requireCurrent(lane, operation)", "{}")),
  /** [chore-in-txid] */
  ONLY_A_BATCH_ITSELF_TESTS_ITS_KEYS(
      new Patch("outbox/Outbox", "work(heads, lane, Chore.Test.LETTER);", "")),
  /** [chore-after-commit] */
  A_CHORE_IS_DONE_BEFORE_ITS_COMMIT(
      new Patch(
          "outbox/Outbox",
          "cell.txid() > heads.committed(CellAddress.laneOf(cell.key()))",
          "false")),
  /** [one-entry-per-key] */
  A_RIVAL_MAKES_AN_ENTRY_AGAIN(new Patch("outbox/Emitter", "cell.value() == null", "true")),
  /** [send-before-mark] */
  AN_ENTRY_IS_MARKED_BEFORE_IT_IS_SENT(
      new Patch(
          "outbox/Outbox",
          "queue.orElseThrow().send(entries);",
          "",
          "this::markDelivered);",
          "this::markDelivered); queue.orElseThrow().send(entries);"));

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable, and so is a patch.
  final List<Patch> patches;

  OperationBreach(Patch... patches) {
    this.patches = List.of(patches);
  }
}
