package dev.tine.internal.outbox;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.View;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.json.Json;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.read.Loaded;
import dev.tine.internal.records.Issued;
import dev.tine.internal.runs.Row;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes an entry each time a key's condition goes from unmet to met. */
final class Alerts<K, R> implements Tests {
  private static final int KEYS_AT_ONCE = 1_000;

  private final Session session;
  private final Trigger<K, R> trigger;
  private final StateSpec<K, ?, R> state;
  private final Map<String, TineException> failures = new LinkedHashMap<>();

  /** A key whose condition is not as it was when it was last tested. */
  private record Turn<R>(String key, @Nullable R total, boolean met, Optional<Issued> before) {}

  /** Reads encoded keys of a state. */
  private interface Values
      extends BiFunction<StateSpec<?, ?, ?>, List<String>, List<List<Value>>> {}

  Alerts(Session session, Trigger<K, R> trigger) {
    this.session = session;
    this.trigger = trigger;
    this.state = trigger.state();
  }

  @Override
  public Map<String, TineException> failures() {
    return failures;
  }

  @Override
  public long test(List<String> keys) {
    return test(keys, session.database()::read);
  }

  @Override
  public long testAfterCommit(List<String> keys) {
    return test(keys, session.database()::readAfterCommit);
  }

  private long test(
      List<String> keys, Function<Function<View, List<Turn<R>>>, List<Turn<R>>> read) {
    long made = 0;
    int step = state.hasSmallValues() ? KEYS_AT_ONCE : KEYS_AT_ONCE / 50;
    for (int from = 0; from < keys.size(); from += step) {
      List<String> some = keys.subList(from, Math.min(keys.size(), from + step));
      // Most keys have not turned, and finding that out takes no txid.
      List<String> turned =
          read.apply(view -> turns(some, view::get, view.snapshot()::get)).stream()
              .map(Turn::key)
              .toList();
      if (!turned.isEmpty()) {
        made += session.write(work -> record(work, turned)).result();
      }
    }

    return made;
  }

  /** The txid rests on the totals, and on what the outbox has said of them. */
  private long record(Work work, List<String> keys) {
    long made = 0;
    List<Turn<R>> turns =
        work.keeps(Rule.ONE_ENTRY_PER_TURN)
            ? turns(keys, work::get, work.transaction()::get)
            : turns(keys, work.view()::get, work.view().snapshot()::get);
    for (Turn<R> turn : turns) {
      String key = turn.key();
      long expires = Entries.expiry(state, key, work.now());
      if (turn.met()) {
        String total = Json.write(turn.total());
        Issued next =
            Entries.next(
                turn.before(),
                state.rules().subjectOf(key),
                Json.write(state.keys().shown(key)),
                total,
                false);
        Entries.store(work, trigger.name(), key, next, total, 0, expires);
        made++;
      } else {
        work.transaction()
            .put(
                Issued.key(trigger.name(), key),
                turn.before().orElseThrow().asUnmet().encode(),
                expires);
      }
    }
    return made;
  }

  private List<Turn<R>> turns(
      List<String> keys, Values values, Function<List<String>, Map<String, Row>> read) {
    Loaded loaded = new Loaded(values);
    List<List<Value>> totals = values.apply(state, keys);
    List<String> issuedKeys = keys.stream().map(key -> Issued.key(trigger.name(), key)).toList();
    Map<String, Row> issued = read.apply(issuedKeys);
    Trigger.Condition<K, R> condition = trigger.condition().orElseThrow();
    List<@Nullable K> decoded = new ArrayList<>(Collections.nCopies(keys.size(), null));
    condition.other().ifPresent(other -> loaded.load(other, otherKeys(keys, decoded, condition)));
    List<Turn<R>> turns = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      String key = keys.get(i);
      Row row = issued.isEmpty() ? null : issued.get(issuedKeys.get(i));
      Optional<Issued> before = Optional.ofNullable(row).map(Issued::in);
      try {
        R total = state.result(key, totals.get(i));
        K known = decoded.get(i);
        boolean met =
            total != null
                && condition.test(known == null ? state.storedKey(key) : known, total, loaded);
        if (met != before.map(Issued::met).orElse(false)) {
          turns.add(new Turn<>(key, total, met, before));
        }
      } catch (RuntimeException e) {
        failures.put(
            key,
            new TineException(
                TineException.Kind.FAILED,
                "The condition of '%s' failed on key %s: %s"
                    .formatted(
                        trigger.name(),
                        Json.write(state.keys().shown(key)),
                        Faults.blameable(e) instanceof TineException
                            ? e.getMessage()
                            : Faults.describe(e)),
                e));
      }
    }
    return turns;
  }

  /**
   * Keeps the keys that it decodes. One on which it fails is left out, and fails by itself when it
   * is tested.
   */
  private List<String> otherKeys(
      List<String> keys, List<@Nullable K> decoded, Trigger.Condition<K, R> condition) {
    List<String> others = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      try {
        K key = state.storedKey(keys.get(i));
        decoded.set(i, key);
        others.add(condition.otherKey(key));
      } catch (RuntimeException e) {
        var unused = Faults.blameable(e);
      }
    }
    return others;
  }
}
