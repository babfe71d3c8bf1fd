package dev.tine.internal.operate;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.json.Json;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.log.Snapshot;
import dev.tine.internal.outbox.Differences;
import dev.tine.internal.outbox.Entries;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.records.Issued;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Value;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One page of a close: for each closed key, an entry for the difference between its value and all
 * its earlier entries.
 */
final class Issuing<K, R> {
  private static final int SMALL_VALUES = 2_000;
  private static final int LARGE_VALUES = 50;
  private static final int KEYS_NAMED = 10;

  private final Work work;
  private final String name;
  private final StateSpec<K, ?, R> state;
  private final Generation live;
  private final List<Progress.Difference> found;
  private final Differences differences = new Differences();
  private final int size;
  private Operation operation;

  Issuing(Work work, Trigger<K, R> trigger, Operation operation, List<Progress.Difference> found) {
    this.work = work;
    this.name = trigger.name();
    this.state = trigger.state();
    this.live = work.layout().live(state).orElseThrow();
    this.operation = operation;
    this.found = found;
    this.size = state.hasSmallValues() ? SMALL_VALUES : LARGE_VALUES;
  }

  /** The operation with this page's counts and notes. */
  Operation result() {
    return operation;
  }

  /** Issues a page of the state's keys, and returns its last key unless it is the last page. */
  Optional<String> present(String after) {
    Snapshot snapshot = work.transaction().snapshot();
    List<Row> page = snapshot.scan(Span.of(live.space(), "").after(after)).take(size);
    List<Row> due = page.stream().filter(row -> isDue(Keys.text(row.key()))).toList();
    // Only a close writes what has been issued, and the step's own key keeps others from doing so.
    Map<String, Row> issued =
        snapshot.get(due.stream().map(row -> Issued.key(name, Keys.text(row.key()))).toList());
    for (Row row : due) {
      String key = Keys.text(row.key());
      Optional<Issued> before =
          Optional.ofNullable(issued.get(Issued.key(name, key))).map(Issued::in);
      try {
        R value = state.result(key, row.values());
        Issued next =
            Entries.next(state, key, before, Json.write(value), Differences.isAdditive(value));
        issue(key, before, next, Entries.expiry(state, key, work.now()));
      } catch (TineException | IllegalArgumentException e) {
        if (!work.keeps(Rule.KEY_FAILS_ALONE_IN_CLOSE)) {
          throw e;
        }
        operation = operation.failing(failure(String.valueOf(e.getMessage())));
      }
    }
    return lastOf(page);
  }

  /** Takes back what was issued for a page of keys that the state no longer has. */
  Optional<String> gone(String after) {
    Snapshot snapshot = work.transaction().snapshot();
    List<Row> page = snapshot.scan(Span.of(Own.ISSUED, KeyText.part(name)).after(after)).take(size);
    page.forEach(this::forgetIfRetired);
    List<Row> kept = page.stream().filter(row -> !hasExpired(Issued.stateKey(row.key()))).toList();
    List<String> keys = kept.stream().map(row -> Issued.stateKey(row.key())).toList();
    Iterator<List<Value>> values = work.view().get(live, keys).iterator();
    for (Row row : kept) {
      Issued before = Issued.in(row);
      if (values.next().isEmpty()) {
        Issued next =
            new Issued(
                before.entries() + 1,
                true,
                before.additive(),
                before.subject(),
                before.keyJson(),
                "null");
        String key = Issued.stateKey(row.key());
        issue(
            key,
            Optional.of(before),
            next,
            fits(key) ? Entries.expiry(state, key, work.now()) : Item.NEVER);
      }
    }
    return lastOf(page);
  }

  private boolean isDue(String key) {
    return state.rules().endsBy(key, operation.horizon()) && !work.catalog().hasRetired(state, key);
  }

  /** Whether a key is one of the state's as it is declared now, and not from before a rebuild. */
  private boolean fits(String key) {
    try {
      if (!state.keys().fits(key)) {
        return false;
      }
      // This throws if the window is of another kind.
      var unused = state.keys().expires(key);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private boolean hasExpired(String key) {
    return fits(key) && work.now() >= state.keys().expires(key);
  }

  /** What has been issued for a key is needed until the key is retired, however long that takes. */
  private void forgetIfRetired(Row issued) {
    String key = Issued.stateKey(issued.key());
    if (!operation.options().dryRun()
        && hasExpired(key)
        && work.catalog().hasRetired(state, key)
        && Entries.expiry(state, key, 0) <= work.now() / 1000) {
      work.transaction().delete(issued.key());
    }
  }

  private void issue(String key, Optional<Issued> before, Issued next, long expires) {
    Optional<String> value =
        before.isEmpty() || !work.keeps(Rule.ENTRIES_ADD_UP)
            ? Optional.of(next.totalJson())
            : differences.between(before.get().totalJson(), next.totalJson(), next.additive());
    if (value.isEmpty()) {
      return;
    }
    if (operation.options().dryRun()) {
      found.add(
          new Progress.Difference(
              next.keyJson(), before.map(Issued::totalJson).orElse("null"), next.totalJson()));
      operation = operation.counting(0, 1);
    } else {
      Entries.store(work, name, key, next, value.get(), operation.id(), expires);
      operation = operation.counting(1, 0);
    }
  }

  private String failure(String cause) {
    String sofar =
        operation.failure().isEmpty()
            ? "Some keys have no entry; the others have. Close again once they are mended."
            : operation.failure();
    return sofar.lines().count() > KEYS_NAMED ? sofar : sofar + "\n" + cause;
  }

  private Optional<String> lastOf(List<Row> page) {
    return page.size() < size ? Optional.empty() : Optional.of(page.get(size - 1).key());
  }
}
