package dev.tine.internal.operate;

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
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/** Computes some keys of a state again from their subject's history, without one record. */
record Recount(Session session, Work work, StateSpec<?, ?, ?> state, Generation generation) {
  private static final int PAGE_RECORDS = 1_000;

  /** What the record at a key has added to a generation, if that has it. */
  static OptionalInt fingerprintIn(Work work, Generation generation, String key, Applied record) {
    Integer applied = record.fingerprints().get(generation.id());
    if (applied != null) {
      return OptionalInt.of(applied);
    }
    return generation.streams().contains(record.stream())
        ? work.transaction().get(Applied.replayedKey(generation, key)).stream()
            .mapToInt(Applied::replayedIn)
            .findAny()
        : OptionalInt.empty();
  }

  /**
   * Runs one record as it went in: with the lookups that it saw, or with today's if it has been
   * rebuilt with those.
   */
  static Rerun rerun(Work work, StateSpec<?, ?, ?> state, List<Applied> record, int added) {
    Optional<Rerun> recorded = tryRun(work, state, record, Rerun.Lookups.RECORDED_IF_ANY);
    if (recorded.isPresent()
        && (added == Applied.UNKNOWN || recorded.get().fingerprint(0) == added)) {
      return recorded.get();
    }
    return tryRun(work, state, record, Rerun.Lookups.FRESH)
        .filter(fresh -> fresh.fingerprint(0) == added)
        .or(() -> recorded)
        .orElseThrow(() -> new Cancel.Obstacle("Today's code fails on the record."));
  }

  /**
   * [recount-agrees] The new values of the keys. It first makes sure that the history, with the
   * record, gives the values that are stored, so that nothing else changes.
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
      if (!agree(key, all, stored.next())) {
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
              && (!state.keys().hasWindows()
                  || Replay.isBefore(state, key, horizon.getAsLong())))) {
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
    Map<String, Row> replayed =
        work.transaction()
            .snapshot()
            .get(rows.stream().map(row -> Applied.replayedKey(generation, row.key())).toList());
    for (Row row : rows) {
      Applied record = Applied.in(row);
      Row note = replayed.get(Applied.replayedKey(generation, row.key()));
      Integer added =
          note == null
              ? record.fingerprints().get(generation.id())
              : Integer.valueOf(Applied.replayedIn(note));
      // A record with the fingerprint 0 has reached no key.
      if (added == null || added == 0 || record.cancelled()) {
        continue;
      }
      if (!work.plan().streamsOf(state).contains(record.stream())) {
        throw new Cancel.Obstacle(
            "This deploy does not feed it from stream '%s'.".formatted(record.stream()));
      }
      rerun(work, state, List.of(record), added)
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

  private static Optional<Rerun> tryRun(
      Work work, StateSpec<?, ?, ?> state, List<Applied> record, Rerun.Lookups lookups) {
    Rerun rerun = new Rerun(work, record, lookups, Integer.MAX_VALUE);
    Run.Result result = rerun.into(state);
    return result.blamed().isEmpty() && result.failure() == null
        ? Optional.of(rerun)
        : Optional.empty();
  }
}
