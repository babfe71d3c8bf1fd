package dev.tine.internal.sim;

/** What a schedule counts, so that a test can tell that each of these really happens. */
enum Event {
  DEATH,
  DEATH_IN_RECOVERY,
  STALL,
  LOST_REPLY,
  RESENT_REQUEST,
  LATE_REQUEST,
  THROTTLE,
  SHORT_PAGE,
  RECUT_BATCH,
  OVERLAPPING_BATCH,
  RESHARD,
  QUEUE_DUPLICATE,
  STOLEN_LANE,
  SKEWED_CLOCK,
  SPLIT_BATCH,
  DEAD_LETTER,
  REPLAYED_LETTER,
  COMMIT,
  UNDO,
  FINISHED_SEAL,
  WITHDRAWN_RESERVATION,
  WAIT_IN_LINE,
  DELETED_FILE,
  MISSED_FILE,
  CHECKED_QUERY,
  /** A stalled process did something else when it was run again, so its code is not repeatable. */
  DIVERGENCE
}
