package dev.tine.internal.operate;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Histories;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.flow.Run;
import dev.tine.internal.json.Json;
import dev.tine.internal.records.Applied;
import dev.tine.internal.records.Ref;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/** Computes some keys of a state again from their subject's history, without one record. */
record Recount(Session session, Work work, StateSpec<?, ?, ?> state, Generation generation) {
  private static final int PAGE_RECORDS = 1_000;

  /** Runs one record as it went in, with the lookups that it saw. */
  static Rerun rerun(Work work, StateSpec<?, ?, ?> state, Counted record) {
    Rerun rerun =
        new Rerun(work, List.of(record), Rerun.Lookups.RECORDED_IF_ANY, Integer.MAX_VALUE);
    Run.Result result = rerun.into(state);
    if (!result.blamed().isEmpty() || result.failure() != null) {
      throw new Cancel.Obstacle("Today's code fails on the record.");
    }
    return rerun;
  }

  /**
   * The new values of the keys. It first makes sure that the history, with the record, gives the
   * values that are stored, so that nothing else changes.
   */
  Map<String, List<Value>> without(String cancelled, Set<String> keys) {
    requireWhole(Ref.at(cancelled).subject(), keys);
    Map<String, List<Value>> rest = new TreeMap<>();
    Map<String, List<Value>> own = new TreeMap<>();
    List<Row> page = new ArrayList<>();
    work.transaction()
        .scan(
            Span.of(Own.HISTORY, Ref.at(cancelled).subject() + "#"),
            row -> {
              if (row.key().equals(cancelled)) {
                add(List.of(row), keys, own);
              } else if (page.add(row) && page.size() == PAGE_RECORDS) {
                add(page, keys, rest);
                page.clear();
              }
              return true;
            });
    add(page, keys, rest);
    Iterator<List<Value>> stored = work.get(generation, List.copyOf(keys)).iterator();
    for (String key : keys) {
      List<Value> all = new ArrayList<>(rest.computeIfAbsent(key, same -> List.of()));
      all.addAll(own.getOrDefault(key, List.of()));
      if (!agree(key, all, stored.next()) && work.keeps(Rule.RECOUNT_AGREES)) {
        throw new Cancel.Obstacle(
            "Its key %s is not what today's code makes of the history."
                .formatted(Json.write(state.keys().shown(key))));
      }
    }
    return rest;
  }

  private void requireWhole(String subject, Set<String> keys) {
    OptionalLong horizon = Histories.horizon(work.catalog(), work.plan(), state, work.now());
    for (String key : keys) {
      if (!state.rules().hasSubject()
          || !Own.subject(state.rules().subjectOf(key)).equals(subject)) {
        throw new Cancel.Obstacle(
            "It cannot subtract, and its key is not that of the record's subject alone.");
      }
      if (!work.plan().keepsHistoryOf(state)
          || (horizon.isPresent()
              && (!state.keys().hasWindows() || Reach.isBefore(state, key, horizon.getAsLong())))) {
        throw new Cancel.Obstacle(
            "It cannot subtract, and the history no longer has all that it has counted.");
      }
    }
  }

  /** Adds what those of some records that the generation has make of the keys. */
  private void add(List<Row> rows, Set<String> keys, Map<String, List<Value>> sums) {
    if (session.millisLeft() <= 0) {
      throw new Cancel.Obstacle(
          "It cannot subtract, and the subject's history is too long to read in one call.");
    }
    for (Counted counted : Counted.in(generation, rows, work.transaction().snapshot()::get)) {
      Applied record = counted.applied();
      // A record with the fingerprint 0 has reached no key.
      if (counted.fingerprint().orElse(0) == 0 || record.cancelled()) {
        continue;
      }
      if (!work.plan().streamsOf(state).contains(work.plan().streamStoredAs(record.stream()))) {
        throw new Cancel.Obstacle(
            "This deploy does not feed it from stream '%s'.".formatted(record.stream()));
      }
      rerun(work, state, counted)
          .partials()
          .forEach(
              (key, partial) -> {
                if (keys.contains(key)) {
                  List<Value> sum = new ArrayList<>(sums.getOrDefault(key, List.of()));
                  sum.add(partial);
                  sums.put(key, sum.size() > 64 ? state.merge(sum) : sum);
                }
              });
    }
    sums.replaceAll((key, sum) -> sum.size() > 1 ? state.merge(sum) : sum);
  }

  /** Two keys that cannot be totalled agree, since a cancel is how such a key is mended. */
  private boolean agree(String key, List<Value> left, List<Value> right) {
    return jsonOf(key, left).equals(jsonOf(key, right));
  }

  private Optional<String> jsonOf(String key, List<Value> values) {
    try {
      return Optional.of(Json.write(state.result(key, values)));
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.FAILED) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
