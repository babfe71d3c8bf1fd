package dev.tine.internal.sim;

import java.util.List;
import java.util.Optional;

/**
 * Ways to break the engine, each by patches to its source. Each names the rule that it breaks, and
 * the scenario that catches it if the simulation would take long to.
 */
@SuppressWarnings("ImmutableEnumChecker") // Patches and scenarios are immutable.
enum Breach {
  A_SLOT_TAKES_ANY_WRITE(
      "slot-holds-earlier-txid",
      new Patch(
          "store/MemoryStore",
          "[[(stored == null ? Put.ABSENT : stored.version()) != put.expected()]]",
          "(stored == null ? Put.ABSENT : stored.version()) != put.expected() && !(key.partition().endsWith(\"#log\"))")),
  A_CONFLICT_GOES_UNSEEN(
      "no-write-since-read", new Patch("log/ReadSet", "segment.mayHave(summary)", "false")),
  A_LAPPED_WRITER_IS_NOT_CHECKED(
      "check-against-base",
      new Patch("log/Commit", "!transaction.holdsIn(new Snapshot(log, head))", "false")),
  A_LAPPED_WRITER_THINKS_IT_HAS_COMMITTED(
      "unknown-outcome-computes-again",
      CommitScenarios.A_WRITER_THAT_THE_RING_HAS_LAPPED_LOSES_NOTHING,
      new Patch(
          "log/Commit",
          "head))) { [[return Optional.of(new Conflict());]]",
          "return Optional.of(new Committed(head, head.next(List.of(), 0), false, 0));")),
  A_WRITER_OVERLOOKS_ITS_OWN_COMMIT(
      "find-own-segment",
      CommitScenarios.A_WRITER_WHOSE_REPLY_IS_LOST_SAYS_WHAT_IT_APPLIED,
      new Patch("log/Commit", "entry.has(draft.id())", "false")),
  THE_RING_OVERWRITES_THE_TAIL(
      "fold-before-overwrite",
      new Patch(
          "log/Commit",
          "head.txid() + 1 - log.tuning.slots() > head.manifest().folded()",
          "false")),
  A_SEGMENT_IS_LISTED_BEFORE_IT_IS_STORED(
      "segment-before-entry",
      new Patch(
          "log/Draft",
          "log.files.shelf(logId).put(file.orElseThrow(), content.orElseThrow().bytes());",
          "try { log.files.shelf(logId).put(file.get(), content.get().bytes()); } catch (dev.tine.internal.store.StoreException e) {}")),
  A_SEGMENT_COMMITS_HOWEVER_OLD(
      "commit-within-lag",
      CommitScenarios.A_SEGMENT_THAT_HAS_WAITED_TOO_LONG_IS_STORED_AGAIN,
      new Patch("log/Draft", "txid > stamp.getAsLong() + log.tuning.lag()", "false")),
  A_BARRIER_ENDS_NOTHING(
      "barrier-ends-earlier",
      CommitScenarios.A_SEGMENT_FROM_BEFORE_A_PURGE_IS_STORED_AGAIN,
      new Patch("log/ReadSet", "segment.barrier()", "false")),
  A_GROUP_TAKES_POSTS_THAT_CONFLICT(
      "check-within-group",
      CommitScenarios.TWO_POSTS_OF_ONE_MESSAGE_COUNT_ONCE,
      new Patch("log/Group", "post.reads().isChangedBy(log, head, group.segments)", "false")),
  A_POST_IS_NEVER_SPENT(
      "post-commits-once",
      CommitScenarios.A_POST_THAT_STAYS_COMMITS_ONCE,
      new Patch("log/Group", "isSpent(log, head, post)", "false")),
  NOBODY_WAITS_FOR_A_CLAIM(
      "claims-take-turns",
      CommitScenarios.A_SLOW_WRITER_OF_A_HOT_KEY_GETS_ITS_TURN,
      new Patch("log/Claims", "claim.getValue().keys().overlaps(keys)", "false")),
  A_RUN_IS_LISTED_BEFORE_IT_IS_STORED(
      "runs-before-manifest",
      new Patch(
          "log/Checkpoint",
          "shelf.put(files[i], output.content().bytes());",
          "try { shelf.put(files[i], output.content().bytes()); } catch (StoreException e) {}")),
  RIVAL_CHECKPOINTS_BOTH_COUNT(
      "fold-once",
      BaseScenarios.A_CHECKPOINT_FROM_AN_OLD_MANIFEST_FOLDS_NOTHING_TWICE,
      new Patch(
          "log/Checkpoint",
          "edit.folded != head.manifest().folded()",
          "edit.folded >= head.txid()")),
  RIVAL_MERGES_BOTH_COUNT(
      "merge-unchanged-inputs",
      BaseScenarios.RIVAL_COMPACTIONS_COUNT_ONCE,
      new Patch("log/Compaction", "!tree.runs().containsAll(inputs)", "false")),
  A_SWEPT_FILE_IS_INSTALLED(
      "install-behind-fence",
      BaseScenarios.A_COMPACTION_WHOSE_OUTPUT_WAS_SWEPT_INSTALLS_NOTHING,
      new Patch("log/Follower", "file.stamp() < edit.fence.stamp()", "false")),
  A_SWEEP_GOES_PAST_THE_FENCE(
      "sweep-behind-fence",
      BaseScenarios.A_PURGE_LEAVES_THE_SEGMENTS_OF_LATER_TXIDS,
      new Patch("log/Cleanup", "Files.stampOf(name) < manifest.garbage().fence().stamp()", "true")),
  A_SWEEP_TAKES_LISTED_FILES(
      "sweep-behind-fence", new Patch("log/Cleanup", "!listed.contains(name)", "true")),
  A_SWEEP_TAKES_NOTHING("sweep-behind-fence", new Patch("log/Cleanup", "store.delete(left);", "")),
  A_SWEEP_SKIPS_A_STORE_WITH_NO_RUN(
      "sweep-behind-fence",
      EraseScenarios.AN_ERASE_REMOVES_THE_FIRST_RUN_OF_A_CHECKPOINT_THAT_DIED,
      new Patch("log/Cleanup", "snapshot.bases().boundSpaces()", "List.<String>of()")),
  A_MISSING_RUN_READS_AS_EMPTY(
      "missing-file-stops",
      BaseScenarios.A_STORE_OF_RUNS_THAT_WAS_EMPTIED_STOPS_ITS_READERS,
      new Patch(
          "log/Snapshot",
          "new Layers.Layer([[run.files()]]",
          "run.files().stream().filter(file -> { try { shelf.requirePresent(file); return true; } catch (Stale e) { return false; } }).toList()")),
  ANY_MERGE_DROPS_TOMBSTONES(
      "tombstone-until-bottom",
      BaseScenarios.A_DELETED_KEY_STAYS_DELETED_ABOVE_A_LARGE_RUN,
      new Patch("log/Folding", "depth != Depth.BOTTOM", "false")),
  A_MERGE_DROPS_WHAT_OVERFLOWS(
      "uncombined-changes-stay",
      BaseScenarios.AN_OVERFLOW_KEEPS_ITS_CHANGES_IN_RUNS,
      new Patch(
          "log/Folding", "merger.get().merge(values)", "merger.get().merge(values).subList(0, 1)")),
  A_PAGE_SHOWS_LATER_TXIDS(
      "export-at-txid",
      BaseScenarios.A_LATER_PAGE_IS_OF_THE_TXID_OF_THE_FIRST,
      new Patch("log/Snapshot", "change.txid() <= txid", "true")),
  A_CELL_TAKES_ANY_WRITE(
      "cell-txid-condition",
      BaseScenarios.A_STALLED_CHECKPOINT_OVERWRITES_NO_LATER_CELL,
      new Patch(
          "store/MemoryStore",
          "[[(stored == null ? Put.ABSENT : stored.version()) != put.expected()]]",
          "(stored == null ? Put.ABSENT : stored.version()) != put.expected() && !(key.partition().contains(\"#cells#\"))")),
  CELLS_ARE_CALLED_DONE_FIRST(
      "cells-before-manifest",
      BaseScenarios.A_CHECKPOINT_THAT_FAILS_OR_DIES_COUNTS_EACH_CHANGE_ONCE,
      new Patch(
          "log/CellCheckpoint",
          "!write(chunk)",
          "!note(new Tree.Drain(target, target, \"\", stuck)) || !write(chunk)")),
  A_CELL_GETS_A_CHANGE_AGAIN(
      "only-later-changes",
      BaseScenarios.A_CHECKPOINT_THAT_FAILS_OR_DIES_COUNTS_EACH_CHANGE_ONCE,
      new Patch("log/Cell", "change.txid() > txid", "true")),
  A_PREVIOUS_VALUE_IS_TAKEN_HOWEVER_NEW(
      "previous-value",
      BaseScenarios.AN_OVERTAKEN_READ_IS_OF_ONE_TXID,
      new Patch("log/Cell", "prevTxid <= earlier", "true")),
  AN_OVERTAKEN_READ_GOES_ON(
      "overtaken-read-starts-again",
      BaseScenarios.AN_OVERTAKEN_READ_IS_OF_ONE_TXID,
      new Patch(
          "log/Cells",
          "cells.getOrDefault(key, Cell.ABSENT).asOf(head.txid())",
          "cells.getOrDefault(key, Cell.ABSENT).asOf(head.txid()).or(() -> java.util.Optional.of(cells.get(key)))")),
  A_MANIFEST_IS_READ_AFTER_THE_RING(
      "manifest-before-ring",
      BaseScenarios.A_READER_WHOSE_MANIFEST_IS_NEWER_THAN_ITS_ENTRIES_MISSES_NOTHING,
      new Patch("log/Follower", "latest.hasDrainsOf(head.manifest())", "true")),
  A_STUCK_KEY_IS_FORGOTTEN(
      "stuck-key-keeps-changes",
      BaseScenarios.AN_OVERFLOW_KEEPS_ITS_CHANGES_IN_CELLS,
      new Patch("log/CellCheckpoint", "stuck.putIfAbsent(row.key(), stored.done());", "")),
  ANY_BUILD_FOLDS_ANY_STATE(
      "fold-only-matching",
      BaseScenarios.A_BUILD_THAT_DECLARES_ANOTHER_AGGREGATOR_FOLDS_NOTHING,
      new Patch(
          "catalog/Layout", "Traits.meaning(state, stores, owner.getValue()).isEmpty()", "true")),
  AN_EMPTIED_STORE_READS_AS_EMPTY(
      "store-matches-log",
      BaseScenarios.A_STORE_OF_CELLS_THAT_WAS_EMPTIED_STOPS_ITS_READERS,
      new Patch("log/Mark", "done < drain.done()", "false")),
  AN_ABSENT_CELL_GETS_NO_TOMBSTONE(
      "write-tombstones",
      EraseScenarios.A_STALLED_CHECKPOINT_BRINGS_NO_ERASED_KEY_BACK,
      new Patch(
          "log/CellCheckpoint",
          "puts.add(new Store.Put(item, old.txid()));",
          "if (old.txid() != 0 || !values.isEmpty()) { puts.add(new Store.Put(item, old.txid())); }")),
  A_TOMBSTONE_KEEPS_THE_VALUE_BEFORE(
      "tombstone-keeps-nothing", new Patch("log/Cell", "next == null", "false")),
  A_REBUILD_DELETES_CELLS(
      "clear-with-tombstones",
      HistoryScenarios.A_READ_OF_CELLS_THAT_A_REBUILD_OVERTAKES_STARTS_AGAIN,
      new Patch(
          "log/Purge",
          "snapshot.cells(space).bury(rows);",
          "CellStore cells = snapshot.cells(space).store(); cells.store().delete(rows.stream().map(row -> cells.itemOf(row.key())).toList());")),
  A_RANGE_TAKES_A_LATER_TOMBSTONE(
      "later-tombstone-starts-again",
      HistoryScenarios.A_READ_OF_CELLS_THAT_A_REBUILD_OVERTAKES_STARTS_AGAIN,
      new Patch("log/Cells", "cell.txid() > head.txid()", "false")),
  AN_ERASE_HIDES_NOTHING(
      "erase-hides-at-once",
      EraseScenarios.A_WARM_READER_SEES_NO_ERASED_KEY_FROM_THE_FIRST_TXID_ON,
      new Patch("log/Snapshot", "!bases().isDoomed(row.key())", "true")),
  A_READER_KEEPS_ITS_RUNS_PAST_A_PURGE(
      "purge-renews-manifest",
      EraseScenarios.A_WARM_READER_SEES_NO_ERASED_KEY_FROM_THE_FIRST_TXID_ON,
      new Patch(
          "log/Follower",
          "head.last().map(Entry::purges).orElse(0L) > head.manifest().purges()",
          "false")),
  A_PURGE_KEEPS_DOOMED_KEYS(
      "purge-doomed", new Patch("log/Folding", "bases.isDoomed(row.key())", "false")),
  A_PURGE_LEAVES_THE_RING(
      "purge-entries",
      EraseScenarios.NO_ENTRY_OF_THE_RING_KEEPS_AN_ERASED_KEY,
      new Patch("log/Purge", "unwanted.test(entry.txid(), key)", "false")),
  A_SUBJECT_COUNTS_WHILE_IT_IS_ERASED(
      "erased-stays-out",
      EraseScenarios.RECORDS_THAT_COME_DURING_AN_ERASE_ARE_DROPPED,
      new Patch("log/Transaction", "bases.isDoomed(row.key())", "false"),
      new Patch(
          "ingest/Computation", "filing.subject().equals(work.catalog().erasing())", "false")),
  AN_ERASE_THAT_FAILED_HIDES_NO_MORE(
      "erase-ends-whole",
      EraseScenarios.WHAT_AN_ERASE_COULD_NOT_REMOVE_STAYS_OUT_OF_SIGHT,
      new Patch("operate/Erase", "!purged.failure().isEmpty()", "false")),
  AN_ERASE_JOINS_ONE_THAT_IS_ENDING(
      "late-erase-begins-anew",
      EraseScenarios.AN_ERASE_REMOVES_WHAT_CAME_SINCE_THE_LAST_ONE_STOPPED_HIDING,
      new Patch("operate/Runner", "other.phase() == Operation.Phase.FORGETTING", "false")),
  A_TXID_DOES_NOT_REST_ON_OFFSETS(
      "offsets-are-read",
      new Patch("ingest/Offsets", "transaction.get(keys)", "transaction.snapshot().get(keys)")),
  A_REQUEST_NEVER_READS_ITS_OWN_ID_FIRST(
      "offsets-are-read",
      CommitScenarios.A_REQUEST_WITH_NO_KEY_COUNTS_ONCE_AFTER_A_COMMIT_THAT_IT_NEVER_SAW,
      new Patch("ingest/Batch", "!tried", "tally.messages() == 0")),
  A_TXID_DOES_NOT_REST_ON_EVENT_IDS(
      "ids-are-read",
      CommitScenarios.COPIES_OF_AN_EVENT_THAT_RACE_COUNT_ONCE,
      new Patch(
          "ingest/EventIds",
          "work.transaction().get(keys)",
          "work.transaction().snapshot().get(keys)")),
  A_TXID_DOES_NOT_REST_ON_THE_CATALOG(
      "obey-the-catalog",
      OutboxScenarios.A_BATCH_THAT_A_CLOSE_OVERTAKES_IS_LATE,
      new Patch("catalog/Database", "transaction.get(Own.CATALOG_KEY)", "Optional.<Row>empty()")),
  A_REPLAY_LEAVES_ITS_LETTER(
      "replay-deletes-letter",
      new Patch("ingest/Identity", "DeadLetter.delete(transaction, id);", "")),
  DEATHS_ARE_NOT_COUNTED(
      "poison-becomes-dead-letter",
      CommitScenarios.A_MESSAGE_THAT_KILLS_THE_FUNCTION_BECOMES_A_DEAD_LETTER,
      new Patch("ingest/Attempts", "deaths + 1", "1")),
  A_FORGOTTEN_ID_COUNTS_AGAIN(
      "too-old-to-tell",
      HistoryScenarios.A_COPY_WHOSE_ID_IS_FORGOTTEN_DOES_NOT_COUNT,
      new Patch("ingest/Computation", "mayBeForgotten(filing.time())", "false")),
  A_CANCELLED_EVENT_COUNTS_AGAIN(
      "copy-stays-dropped",
      HistoryScenarios.A_COPY_OF_A_CANCELLED_EVENT_STAYS_DROPPED,
      new Patch("records/EventId", "cancelled.contains(digest)", "false")),
  A_TXID_LEAVES_OUT_THE_HISTORY(
      "history-in-txid",
      new Patch("ingest/Workspace", "trail.ifPresent(history -> history.store(batch));", "")),
  A_REBUILD_LOOKS_UP_ANEW(
      "lookups-are-recorded",
      HistoryScenarios.A_REBUILD_USES_THE_LOOKUPS_THAT_EACH_RECORD_SAW,
      new Patch("operate/Replay", "[[operation.options().freshLookups()]] ?", "true")),
  A_TXID_LEAVES_OUT_THE_NEW_GENERATION(
      "write-both-generations",
      new Patch(
          "catalog/Layout",
          "stored.next().ifPresent(next -> written.add(usable(state, next)));",
          "")),
  A_REPLAY_TAKES_WHAT_A_TXID_WROTE_TO_BOTH(
      "replay-once",
      HistoryScenarios.A_RECORD_THAT_COMES_DURING_A_REBUILD_COUNTS_ONCE,
      new Patch(
          "operate/Replay", "!found.applied().fingerprints().containsKey(next.id())", "true")),
  A_STEP_IS_TAKEN_AGAIN(
      "step-happens-once", new Patch("operate/Steps", "if ([[current]])", "true")),
  A_GENERATION_IS_PUT_IN_USE_UNFILLED(
      "switch-in-one-txid",
      new Patch(
          "operate/Rebuild", "new Replay(work, state, operation).step()", "finish(work, state)")),
  REPLACED_CODE_WRITES(
      "old-code-stays-out",
      HistoryScenarios.A_BUILD_THAT_A_REBUILD_HAS_REPLACED_IS_REFUSED,
      new Patch("catalog/Session", "registration.requireCurrent(work.catalog());", "")),
  A_REBUILD_CHANGES_FINAL_WINDOWS(
      "rebuild-keeps-closed",
      HistoryScenarios.A_REBUILD_KEEPS_A_FINAL_TOTAL,
      new Patch("operate/Comparison", "requireDryRun(both);", "")),
  A_REBUILD_DROPS_OLD_WINDOWS(
      "old-windows-stay",
      HistoryScenarios.A_REBUILD_LEAVES_WINDOWS_OLDER_THAN_THE_HISTORY,
      new Patch(
          "operate/Rebuild",
          "case COPYING -> [[copy(work, state)]]",
          "operation.in(Operation.Phase.COMPARING)")),
  A_STATE_THAT_WAS_LEFT_OUT_SEEMS_WHOLE(
      "left-out-is-incomplete",
      HistoryScenarios.A_STATE_THAT_A_DEPLOY_LEFT_OUT_IS_REFUSED_UNTIL_IT_IS_FILLED,
      new Patch("catalog/Registration", "plan.findState(name).isPresent()", "true")),
  AN_INCOMPLETE_STATE_IS_READ(
      "incomplete-is-refused",
      HistoryScenarios.A_STATE_THAT_A_DEPLOY_LEFT_OUT_IS_REFUSED_UNTIL_IT_IS_FILLED,
      new Patch("catalog/Layout", "incomplete.isPresent()", "false")),
  A_REPEATED_CANCEL_SUBTRACTS_AGAIN(
      "cancel-once",
      HistoryScenarios.A_REPEATED_CANCEL_TAKES_ITS_RECORD_OUT_ONCE,
      new Patch("operate/Cancel", "if ([[record.cancelled()]])", "false")),
  A_CANCEL_SUBTRACTS_BEFORE_THE_REPLAY(
      "cancel-where-held",
      HistoryScenarios.A_CANCEL_BEFORE_THE_REPLAY_TAKES_ITS_RECORD_OUT_ONCE,
      new Patch(
          "operate/Cancel",
          "added = [[counted.fingerprint()]]",
          "OptionalInt.of(record.fingerprints().values().iterator().next())")),
  A_CANCEL_SUBTRACTS_WHAT_OTHER_CODE_WOULD_ADD(
      "cancel-by-fingerprint",
      HistoryScenarios.A_CANCEL_BY_OTHER_CODE_IS_REFUSED,
      new Patch("operate/Cancel", "added.getAsInt() != rerun.fingerprint(0)", "false")),
  A_REPLAY_MISSES_A_CANCEL(
      "cancel-ends-replay-step",
      HistoryScenarios.A_CANCEL_THAT_OVERTAKES_A_STEP_OF_A_REBUILD_HOLDS,
      new Patch("operate/Cancel", "operation.phase() == Operation.Phase.REPLAYING", "false")),
  A_RECOUNT_IS_NOT_COMPARED(
      "recount-agrees",
      HistoryScenarios.A_CANCEL_THAT_COUNTS_AGAIN_CHANGES_NOTHING_ELSE,
      new Patch("operate/Recount", "!agree(key, all, stored.next())", "false")),
  A_FINAL_WINDOW_TAKES_RECORDS(
      "closed-stays-closed",
      new Patch("state/Lateness", "state.rules().isFinal(key, closedBefore)", "false")),
  AN_EARLIER_CLOSE_OPENS_WINDOWS_AGAIN(
      "close-never-goes-back",
      OutboxScenarios.AN_EARLIER_CLOSE_OPENS_NOTHING,
      new Patch(
          "operate/Close",
          "Math.max(work.catalog().closedBefore(), before.toEpochMilli())",
          "before.toEpochMilli()")),
  A_CLOSE_IGNORES_DEAD_LETTERS(
      "close-looks-first",
      OutboxScenarios.A_CLOSE_WAITS_FOR_DEAD_LETTERS,
      new Patch("operate/Close", "status.pendingDeadLetters() > 0", "false")),
  AN_ADJUSTMENT_HAS_THE_WHOLE_TOTAL(
      "entries-add-up",
      OutboxScenarios.A_SECOND_CLOSE_ISSUES_THE_DIFFERENCE,
      new Patch("operate/Issuing", "[[before.isEmpty()]] ?", "true")),
  ONE_KEY_STOPS_A_CLOSE(
      "key-fails-alone",
      OutboxScenarios.A_KEY_THAT_OVERFLOWS_STOPS_NO_OTHER_FROM_BEING_BILLED_OR_EXPORTED,
      new Patch(
          "operate/Issuing",
          "operation = operation.failing(failure(String.valueOf(e.getMessage())));",
          "throw e;")),
  ONE_KEY_STOPS_AN_EXPORT(
      "key-fails-alone",
      OutboxScenarios.A_KEY_THAT_OVERFLOWS_STOPS_NO_OTHER_FROM_BEING_BILLED_OR_EXPORTED,
      new Patch("read/Pages", "e.kind() != TineException.Kind.FAILED", "true")),
  A_WINDOW_EXPIRES_UNBILLED(
      "billed-outlives-retention",
      OutboxScenarios.A_WINDOW_THAT_EXPIRES_BEFORE_ITS_CLOSE_IS_STILL_BILLED,
      new Patch("catalog/Layout", "return [[billed]] &&", "false")),
  AN_ENTRY_SHOWS_WHILE_ITS_CLOSE_RUNS(
      "lines-are-whole",
      OutboxScenarios.AN_ENTRY_SHOWS_ONLY_ONCE_ITS_CLOSE_HAS_COUNTED_ALL_LINES,
      new Patch("read/OutboxEntries", "entry.close() != closing", "true")),
  CHANGES_TO_CELLS_ARE_NOT_NOTED(
      "changes-are-watched",
      OutboxScenarios.THE_SWEEP_MAKES_THE_ALERT_OF_A_BATCH_THAT_DIED,
      new Patch("catalog/Work", "plan.isWatched(state)", "false")),
  ONLY_A_BATCH_ITSELF_TESTS_ITS_KEYS(
      "sweep-tests-changes",
      OutboxScenarios.THE_SWEEP_MAKES_THE_ALERT_OF_A_BATCH_THAT_DIED,
      new Patch("outbox/Watch", "page.keys()", "List.<String>of()")),
  AN_ALERT_RESTS_ON_NOTHING(
      "one-entry-per-turn",
      OutboxScenarios.RIVALS_MAKE_ONE_ALERT_BETWEEN_THEM,
      new Patch(
          "outbox/Alerts",
          "turns(keys, work::get, work.transaction()::get)",
          "turns(keys, work.view()::get, work.transaction().snapshot()::get)")),
  AN_ENTRY_IS_MARKED_WHETHER_SENT_OR_NOT(
      "send-before-mark",
      OutboxScenarios.AN_ENTRY_THAT_THE_QUEUE_REFUSED_IS_SENT_AGAIN,
      new Patch(
          "outbox/Outbox",
          "queue.get().send(due.entries());",
          "try { queue.get().send(due.entries()); } catch (StoreException e) {}"));

  final String rule;
  final Optional<Scenario> scenario;
  final List<Patch> patches;

  Breach(String rule, Patch... patches) {
    this(rule, Optional.empty(), List.of(patches));
  }

  Breach(String rule, Scenario scenario, Patch... patches) {
    this(rule, Optional.of(scenario), List.of(patches));
  }

  Breach(String rule, Optional<Scenario> scenario, List<Patch> patches) {
    this.rule = rule;
    this.scenario = scenario;
    this.patches = patches;
  }
}
