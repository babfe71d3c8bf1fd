package dev.tine.internal.operate;

import dev.tine.internal.TineException;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.json.Json;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.ledger.Generations;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.Orders;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the keys in which a rebuild's generation differs from the live one. It goes through the
 * keys of the live one, and then through those that only the new one has.
 */
record Comparison<K, A, R>(Desk desk, StateSpec<K, A, R> state, Operation operation) {
  static final int PARTS = 2;

  private static final int SMALL_VALUES = 1_000;
  private static final int LARGE_VALUES = 16;

  record Page(List<Progress.Difference> differences, Operation.Place next) {}

  /** Whether the caller wants the differences, or a closed window could be among them. */
  static boolean isNeeded(StateSpec<?, ?, ?> state, Operation operation) {
    WindowScheme windows = state.keys().windows();
    boolean closes =
        (state.keys().hasWindows() && operation.settings().finalBefore() != Orders.OPEN)
            || (windows != null && windows.lateness() != null);
    return operation.settings().dryRun() || (closes && !operation.settings().reopen());
  }

  /** The refusal of a rebuild that needs a comparison which cannot be made. */
  static String impossible(Operation operation, String cause) {
    return "The old and the new values of state '%s' cannot be compared, so %s. The cause: %s"
        .formatted(
            operation.target(),
            operation.settings().dryRun()
                ? "there is no dry run"
                : "a closed window might change. Give --reopen to allow that",
            cause);
  }

  Page step(Heads heads) {
    boolean onlyNew = operation.place().part() == 1;
    try {
      Generations generations = desk.ledger().generations(heads);
      StateSpec<K, A, R> live = generations.live(state);
      StateSpec<K, A, R> next = generations.filling(state).orElseThrow();
      KeyPage page =
          KeyPage.of(
              desk,
              onlyNew ? next : live,
              operation.place(),
              state.hasSmallValues() ? SMALL_VALUES : LARGE_VALUES);
      List<String> keys =
          page.keys().stream()
              .filter(key -> operation.settings().dryRun() || isClosed(key))
              .toList();
      long now = desk.session().now();
      List<List<List<Value>>> both =
          desk.queries()
              .read(
                  snapshot ->
                      List.of(
                          snapshot.shares(live, keys, 0, now),
                          snapshot.shares(next, keys, 0, now)));
      List<Progress.Difference> differences = new ArrayList<>();
      for (int i = 0; i < keys.size(); i++) {
        R before = state.result(both.get(0).get(i));
        R after = state.result(both.get(1).get(i));
        if (!(onlyNew && before != null) && !Json.write(before).equals(Json.write(after))) {
          differences.add(new Progress.Difference(state.keys().shown(keys.get(i)), before, after));
        }
      }
      requireClosedUnchanged(differences);
      return new Page(differences, page.next());
    } catch (TineException e) {
      if (e.kind() == TineException.Kind.UNAVAILABLE) {
        throw e;
      }
      throw new Rebuild.Failure(impossible(operation, String.valueOf(e.getMessage())));
    }
  }

  /** [rebuild-keeps-closed] */
  private void requireClosedUnchanged(List<Progress.Difference> differences) {
    if (!operation.settings().dryRun() && !differences.isEmpty()) {
      throw new Rebuild.Failure(
          "The rebuild would change key %s, whose window is closed. See all changes with --dry-run, and allow them with --reopen."
              .formatted(Json.write(differences.get(0).key())));
    }
  }

  private boolean isClosed(String key) {
    return state.rules().endsBy(key, operation.settings().finalBefore())
        || state.keys().closes(key) <= operation.started();
  }
}
