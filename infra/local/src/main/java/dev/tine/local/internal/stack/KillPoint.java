package dev.tine.local.internal.stack;

/** Where in its work a copy of ingest is to be killed. */
public sealed interface KillPoint {
  /** As it is about to commit a txid. A large segment is in the bucket by then. */
  record BeforeCommit() implements KillPoint {}

  /** With its commit on the way, which lands after its death. */
  record DuringCommit() implements KillPoint {}

  /**
   * Once it has written so many cells of states in DynamoDB, as it is about to write another. Under
   * a steady stream that waits for a checkpoint.
   */
  record BetweenCells(int written) implements KillPoint {}

  /**
   * After its commit and before its reply, whatever the states' storage. If it writes several cells
   * in DynamoDB, it dies after the first.
   */
  record BeforeReply() implements KillPoint {}
}
