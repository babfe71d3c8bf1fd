package dev.tine.internal.operate;

import dev.tine.Window;
import dev.tine.internal.Rule;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.records.Ref;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.StateSpec;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps each record in exactly one window when a rebuild moves a key's own windows across its
 * horizon. A record that is in a window which is copied stays there, and any other is replayed,
 * wherever its new window starts.
 */
final class MovedWindows {
  private final Work work;
  private final StateSpec<?, ?, ?> state;
  private final Operation operation;
  private final Generation live;

  /** By the first part of their keys, the windows that are copied. */
  private final Map<String, Set<Window>> copied = new HashMap<>();

  /**
   * What differs from going by each window's start.
   *
   * @param staying the indexes of the records that are not replayed
   * @param replayed the keys that are replayed although their windows start before the horizon
   */
  record Moves(Set<Integer> staying, Set<String> replayed) {}

  MovedWindows(Work work, StateSpec<?, ?, ?> state, Operation operation) {
    this.work = work;
    this.state = state;
    this.operation = operation;
    this.live = work.catalog().state(state.name()).live();
  }

  Moves of(List<Counted> records, Rerun rerun) {
    Moves moves = new Moves(new HashSet<>(), new HashSet<>());
    boolean hasOwnWindows = state.keys().hasWindowSecond() && state.keys().windows() == null;
    if (!hasOwnWindows
        || operation.horizon() == Reach.WHOLE
        || live.gap() == Generation.Gap.NEW
        || !work.keeps(Rule.MOVED_RECORD_COUNTS_ONCE)) {
      return moves;
    }
    for (String key : rerun.partials().keySet()) {
      Window window = state.keys().windowOf(key);
      for (int i : rerun.recordsOf(key)) {
        Instant time = Ref.timeAt(records.get(i).row().key());
        if (!mayHaveMoved(records.get(i), rerun, i) || !holds(window, time)) {
          continue;
        }
        if (copiedOf(key).stream().anyMatch(old -> holds(old, time))) {
          moves.staying().add(i);
        } else {
          moves.replayed().add(key);
        }
      }
    }
    return moves;
  }

  /** A record that an earlier rebuild has left in a copied window is still there. */
  private boolean mayHaveMoved(Counted record, Rerun rerun, int index) {
    int now = rerun.comparable(index);
    int counted = record.fingerprint().orElse(now);
    return counted == Replay.partly(now)
        || (counted != now && (rerun.isRevised(index) || operation.options().freshLookups()));
  }

  private Set<Window> copiedOf(String key) {
    return copied.computeIfAbsent(
        key.substring(0, KeyText.firstLength(key)),
        first -> {
          Set<Window> windows = new HashSet<>();
          work.transaction()
              .snapshot()
              .scan(Span.of(live.space(), first))
              .filter(row -> Reach.isBefore(state, Keys.text(row.key()), operation.horizon()))
              .visit(
                  row -> {
                    windows.add(state.keys().windowOf(Keys.text(row.key())));
                    return true;
                  });
          return windows;
        });
  }

  private static boolean holds(Window window, Instant time) {
    return !time.isBefore(window.start()) && time.isBefore(window.end());
  }
}
