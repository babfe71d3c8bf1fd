package dev.tine.internal.operate;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.StoredState;
import dev.tine.internal.catalog.View;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.json.Json;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.Lateness;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Finds the keys in which a rebuild's generation differs from the live one. It goes through the
 * keys of the live one, and then through those that only the new one has.
 */
record Comparison<K, A, R>(Work work, StateSpec<K, A, R> state, Operation operation) {
  /** The part that follows the last. */
  static final String END = "end";

  private static final String ONLY_NEW = "new";
  private static final int SMALL_VALUES = 2_000;
  private static final int LARGE_VALUES = 32;

  static int pageSize(StateSpec<?, ?, ?> state) {
    return state.hasSmallValues() ? SMALL_VALUES : LARGE_VALUES;
  }

  /** Whether the caller wants the differences, or a window that is final could be among them. */
  static boolean isNeeded(Work work, StateSpec<?, ?, ?> state, Operation operation) {
    WindowScheme windows = state.keys().windows();
    boolean closes =
        (state.keys().hasWindows() && work.catalog().closedBefore() != Lateness.NO_CLOSE)
            || (windows != null && windows.lateness() != null);
    boolean hasValues = work.catalog().state(state.name()).live().gap() != Generation.Gap.NEW;
    return operation.options().dryRun()
        || (closes && hasValues && !state.rules().acceptsLate() && !operation.options().reopen());
  }

  /** The refusal of a rebuild that needs a comparison which cannot be made. */
  static String impossible(Operation operation, String cause) {
    return "The old and the new values of state '%s' cannot be compared, so %s. The cause: %s"
        .formatted(
            operation.target(),
            operation.options().dryRun()
                ? "there is no dry run"
                : "a closed window might change. Give --reopen to allow that",
            cause);
  }

  Operation step(List<Progress.Difference> differences) {
    StoredState stored = work.catalog().state(state.name());
    Generation next = stored.next().orElseThrow();
    boolean onlyNew = operation.place().part().equals(ONLY_NEW);
    View view = work.view();
    int size = pageSize(state);
    try {
      Span rest =
          Span.of((onlyNew ? next : stored.live()).space(), "").after(operation.place().after());
      List<Row> page = view.snapshot().scan(rest).take(size);
      List<String> keys =
          page.stream().map(row -> Keys.text(row.key())).filter(this::isWanted).toList();
      Iterator<List<Value>> old = view.get(stored.live(), keys).iterator();
      Iterator<List<Value>> rebuilt = view.get(next, keys).iterator();
      for (String key : keys) {
        List<Value> before = old.next();
        Progress.Difference both =
            new Progress.Difference(
                Json.write(state.keys().shown(key)),
                jsonOf(key, before),
                jsonOf(key, rebuilt.next()));
        if ((!onlyNew || before.isEmpty()) && !both.before().equals(both.after())) {
          if (work.keeps(Rule.REBUILD_KEEPS_CLOSED)) {
            requireDryRun(both);
          }
          differences.add(both);
        }
      }
      Operation counted = operation.counting(0, differences.size());
      return page.size() < size
          ? counted.at(onlyNew ? END : ONLY_NEW, "")
          : counted.at(operation.place().part(), page.get(size - 1).key());
    } catch (TineException e) {
      if (e.kind() == TineException.Kind.UNAVAILABLE) {
        throw e;
      }
      throw new Rebuild.Failure(impossible(operation, String.valueOf(e.getMessage())));
    }
  }

  private String jsonOf(String key, List<Value> values) {
    try {
      return Json.write(state.result(key, values));
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.FAILED) {
        throw e;
      }
      return Json.write(Map.of("error", String.valueOf(e.getMessage())));
    }
  }

  private void requireDryRun(Progress.Difference difference) {
    if (!operation.options().dryRun()) {
      throw new Rebuild.Failure(
          "The rebuild would change key %s, whose window is closed. See all changes with --dry-run, and allow them with --reopen."
              .formatted(difference.key()));
    }
  }

  private boolean isWanted(String key) {
    return work.now() < state.keys().expires(key)
        && (operation.options().dryRun()
            || state.rules().endsBy(key, work.catalog().closedBefore())
            || state.keys().closes(key) <= operation.started());
  }
}
