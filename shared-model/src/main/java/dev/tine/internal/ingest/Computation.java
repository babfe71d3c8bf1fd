package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Run;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.ItemKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Works out in memory what a chunk does: which records apply, which are repeats, which are dead
 * letters, and the cells that result. A dead letter contributes nothing to any state, because the
 * changes that count are those of a run without it.
 */
final class Computation {
  private final Chunk chunk;
  private final Receipts receipts;
  private final List<Entry> entries;
  private final Invocation call;

  /** By index into entries. Copies of an event fail as it did, without a run each. */
  private final SortedMap<Integer, Throwable> failed = new TreeMap<>();

  private final Map<Entry.Event, Throwable> failedEvents = new HashMap<>();
  private int failures;

  /**
   * @param commitBefore the epoch millisecond at which a window that it changes closes
   */
  record Result(List<Change> changes, List<Rejected> rejected, long commitBefore, Tally tally) {}

  record Rejected(Entry entry, String cause) {}

  /** A run of the entries before {@code end}, less those that have failed. */
  private record Trial(
      int end,
      Admission admission,
      List<Change> changes,
      long commitBefore,
      @Nullable Throwable failure) {}

  /** The indexes of the entries that event ids let through, and of those that reuse an id. */
  private record Admission(List<Integer> admitted, List<Integer> conflicts) {}

  /** Takes the records of the messages that receipts did not cover. */
  Computation(Invocation call, Chunk chunk, Receipts receipts, BitSet fresh) {
    this.call = call;
    this.chunk = chunk;
    this.receipts = receipts;
    this.entries = chunk.entries().stream().filter(entry -> fresh.get(entry.message())).toList();
  }

  Result run(Workspace.Shared shared) {
    for (int i = 0; i < entries.size(); i++) {
      Throwable failure = entries.get(i).failure();
      if (failure != null) {
        fail(i, failure);
      }
    }
    while (true) {
      try {
        return result(search(shared));
      } catch (TineException e) {
        if (e.kind() != Kind.TOO_LARGE) {
          throw e;
        }
        if (chunk.messages().size() > 1) {
          throw new Interruption(Interruption.Reason.TOO_MUCH, Faults.describe(e));
        }
        failWholeMessage(requireNonNull(e.getMessage()));
      }
    }
  }

  /** A message past a limit is one failure, however many records it has: it must not block. */
  private void failWholeMessage(String cause) {
    List<Integer> admitted = admit(entries.size()).admitted();
    fail(admitted.get(0), new IllegalArgumentException(cause));
    Throwable refusal = new Faults.Refusal(cause);
    admitted.subList(1, admitted.size()).forEach(i -> fail(i, refusal));
  }

  /**
   * Finds a run of all entries that succeeds. A failure that names no record, such as an overflow
   * against stored state, is pinned on the record that ends the shortest failing prefix. Prefixes
   * then grow by doubling, so that many such records cost few long runs.
   */
  private Trial search(Workspace.Shared shared) {
    int good = 0;
    long step = 1;
    Trial trial = trial(shared, entries.size());
    while (trial.failure() != null || trial.end() < entries.size()) {
      if (trial.failure() == null) {
        good = trial.end();
        step *= 2;
      } else {
        // Only user code that is not deterministic makes a prefix fail that has succeeded.
        good = bisect(shared, good < trial.end() ? good : 0, trial);
        step = 1;
      }
      trial = trial(shared, (int) Math.min(entries.size(), good + step));
    }
    return trial;
  }

  private int bisect(Workspace.Shared shared, int knownGood, Trial knownBad) {
    int good = knownGood;
    Trial bad = knownBad;
    while (bad.end() - good > 1) {
      int failedBefore = failed.size();
      Trial middle = trial(shared, (good + bad.end()) >>> 1);
      if (middle.failure() != null) {
        bad = middle;
      } else if (failed.size() == failedBefore) {
        good = middle.end();
      } else {
        // A record has been taken out since the longer prefix failed, which may now succeed.
        return middle.end();
      }
    }
    List<Integer> admitted = bad.admission().admitted();
    fail(admitted.get(admitted.size() - 1), requireNonNull(bad.failure()));
    return bad.end();
  }

  private Trial trial(Workspace.Shared shared, int end) {
    while (true) {
      Admission admission = admit(end);
      List<Integer> admitted = admission.admitted();
      if (admitted.isEmpty()) {
        return new Trial(end, admission, List.of(), WindowScheme.NEVER, null);
      }
      List<Bytes> records = admitted.stream().map(i -> entries.get(i).data()).toList();
      Workspace workspace = new Workspace(shared);
      Run.Result run =
          Run.of(call.plan().graph(), chunk.stream().node(), records, workspace, tuple -> {});
      if (run.blamed().isEmpty()) {
        List<Change> changes = run.failure() == null ? workspace.finish() : List.of();
        return new Trial(end, admission, changes, workspace.commitBefore(), run.failure());
      }
      run.blamed().forEach((record, failure) -> fail(admitted.get(record), failure));
    }
  }

  /** A dead letter uses up no event id, so this starts afresh after each one is found. */
  private Admission admit(int end) {
    Admission admission = new Admission(new ArrayList<>(end), new ArrayList<>());
    Map<ItemKey, String> used = new HashMap<>();
    for (int i = 0; i < end; i++) {
      if (failed.containsKey(i)) {
        continue;
      }
      Entry.Event event = entries.get(i).event();
      if (event == null) {
        admission.admitted().add(i);
        continue;
      }
      String digest = used.getOrDefault(event.receipt(), receipts.digestOf(event));
      Throwable failureOfCopy = failedEvents.get(event);
      if (digest == null && failureOfCopy != null) {
        fail(i, failureOfCopy);
      } else if (digest == null) {
        used.put(event.receipt(), event.digest());
        admission.admitted().add(i);
      } else if (!digest.equals(event.digest())) {
        admission.conflicts().add(i);
      }
    }
    return admission;
  }

  private void fail(int index, Throwable failure) {
    Entry.Event event = entries.get(index).event();
    if (event != null) {
      failedEvents.put(event, failure);
    }
    if (failed.put(index, failure) == null && !(failure instanceof Faults.Refusal)) {
      call.requireFewFailures(++failures, entries.size(), this::firstFailure);
    }
  }

  private String firstFailure() {
    return Faults.describe(
        failed.values().stream()
            .filter(f -> !(f instanceof Faults.Refusal))
            .findFirst()
            .orElseThrow());
  }

  private Result result(Trial trial) {
    Throwable reused =
        new Faults.Refusal("Its event id has been used by a record with other content.");
    trial.admission().conflicts().forEach(i -> failed.put(i, reused));
    List<Rejected> rejected = new ArrayList<>();
    failed.forEach(
        (i, cause) -> rejected.add(new Rejected(entries.get(i), Faults.describe(cause))));
    for (int i : trial.admission().admitted()) {
      Entry.Event event = entries.get(i).event();
      if (event != null) {
        receipts.use(event);
      }
    }
    int applied = trial.admission().admitted().size();
    int duplicates = chunk.entries().size() - applied - rejected.size();
    return new Result(
        trial.changes(),
        rejected,
        trial.commitBefore(),
        new Tally(
            chunk.messages().size(),
            entries.size(),
            applied,
            duplicates,
            rejected.size(),
            failures));
  }
}
