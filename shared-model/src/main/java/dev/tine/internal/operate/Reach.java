package dev.tine.internal.operate;

import dev.tine.Window;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Histories;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.state.StateSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** How far back the history lets a rebuild go. Windows that start before its horizon are copied. */
final class Reach {
  /** The horizon of a rebuild whose history is whole. */
  static final long WHOLE = Long.MIN_VALUE;

  private Reach() {}

  /** The horizon of a rebuild that begins now. It throws if older values could not be kept. */
  static long horizon(
      Work work, StateSpec<?, ?, ?> state, Generation live, Optional<String> obstacle) {
    OptionalLong horizon = Histories.horizon(work.catalog(), work.plan(), state, work.now());
    boolean isNew = live.gap() == Generation.Gap.NEW;
    // A billed window outlives its retention until it has been issued, and so must be copied.
    boolean mayAwaitClose = !isNew && obstacle.isEmpty() && state.rules().isBilled();
    if (horizon.isEmpty()
        || (isNew && !state.keys().hasWindowSecond())
        || (!mayAwaitClose && Histories.forgetsFirst(state, horizon.getAsLong(), work.now()))) {
      return WHOLE;
    }
    if (!isNew && (!state.keys().hasWindows() || obstacle.isPresent())) {
      throw Rebuild.cannot(
          state.name(),
          (live.since().isEmpty()
                  ? "It has counted records while no history of them was kept."
                  : "It has counted records since %s, and its history has all only from %s on."
                      .formatted(
                          Instant.ofEpochMilli(live.since().getAsLong()),
                          Instant.ofEpochMilli(horizon.getAsLong())))
              + " Under a new name it would start from what the history has.");
    }
    return horizon.getAsLong();
  }

  /** What the caller should know of the records that the history lacks. */
  static List<String> notes(Work work, StateSpec<?, ?, ?> state, long horizon) {
    if (horizon != WHOLE) {
      return List.of(
          "The history is whole from %s on, so the windows that start before then are left as they are."
              .formatted(Instant.ofEpochMilli(horizon)));
    }
    return Histories.areWhole(work.catalog(), work.plan(), state, work.now())
        ? List.of()
        : List.of(
            "The history begins at %s, so the state lacks any record that was applied before then."
                .formatted(
                    Instant.ofEpochMilli(
                        Histories.start(work.catalog(), work.plan(), state, work.now()))));
  }

  /** Whether a key's window starts before a rebuild's horizon. */
  static boolean isBefore(StateSpec<?, ?, ?> state, String key, long horizon) {
    return horizon != WHOLE
        && state.keys().windowOf(key).start().isBefore(Instant.ofEpochMilli(horizon));
  }

  /** The epoch millisecond by which every window has ended that starts before another. */
  static long latestEnd(StateSpec<?, ?, ?> state, long start) {
    WindowScheme windows = state.keys().windows();
    if (windows == null) {
      return start + Duration.ofDays(366).toMillis();
    }
    List<Window> last = windows.containing(Instant.ofEpochMilli(start));
    return last.get(last.size() - 1).end().toEpochMilli();
  }

  /** A window that is copied, and not replayed, still lacks the records that it has missed. */
  static boolean catchesUp(Work work, StateSpec<?, ?, ?> state, Operation operation) {
    Generation.Gap gap = work.catalog().state(state.name()).live().gap();
    return gap != Generation.Gap.NONE
        && gap != Generation.Gap.NEW
        && operation.horizon() == WHOLE
        && Histories.areWhole(work.catalog(), work.plan(), state, work.now());
  }
}
