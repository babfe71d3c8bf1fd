package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.Rule;
import dev.tine.internal.aggregate.Arrival;
import dev.tine.internal.catalog.Revisions;
import dev.tine.internal.catalog.StoredState;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.flow.States;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.records.Applied;
import dev.tine.internal.records.Ref;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntSupplier;

/** What the history keeps of one run's records besides their bytes: what each saw, and added. */
final class Trail {
  private final Work work;
  private final StreamSpec<?> stream;
  private final List<InputRecord> records;

  /** By the name of a state, the fingerprint of each record. */
  private final Map<String, int[]> fingerprints = new HashMap<>();

  private final Map<Integer, Map<String, List<Value>>> lookups = new HashMap<>();
  private final Map<String, List<Value>> merged = new HashMap<>();
  private final Map<String, Set<String>> closedKeys = new HashMap<>();
  private final BitSet late = new BitSet();

  /** By the name of a dated lookup, the subject of its key. */
  private final Map<String, String> owners = new HashMap<>();

  /** Whether a record has looked up the versions of another subject. */
  private boolean isShared;

  Trail(Work work, StreamSpec<?> stream, List<InputRecord> records) {
    this.work = work;
    this.stream = stream;
    this.records = records;
  }

  /** Takes the fingerprints of a state from which a record could be taken out later. */
  Optional<States.Tracer> tracer(StateSpec<?, ?, ?> state, IntSupplier record) {
    if (work.plan().whyOrdered(state).isPresent()) {
      return Optional.empty();
    }
    int[] own = new int[records.size()];
    Set<String> closed = new HashSet<>();
    fingerprints.put(state.name(), own);
    closedKeys.put(state.name(), closed);
    return Optional.of(
        (key, amount) -> {
          own[record.getAsInt()] += Applied.fingerprint(key, amount);
          if (closed.contains(key)) {
            late.set(record.getAsInt());
          }
        });
  }

  /** Takes note of a key whose window is closed, before the tracer is told of it. */
  void sawClosed(StateSpec<?, ?, ?> state, String key) {
    closedKeys.computeIfAbsent(state.name(), name -> new HashSet<>()).add(key);
  }

  void sawLookup(int record, StateSpec<?, ?, ?> state, String key, List<Value> values) {
    StoredState stored = work.catalog().state(state.name());
    Map<String, List<Value>> seen = lookups.computeIfAbsent(record, same -> new TreeMap<>());
    if (state.rules().keepsVersions()) {
      String name = Applied.datedLookup(stored, key);
      seen.put(name, merged.computeIfAbsent(name, same -> Applied.digest(state, values)));
      isShared |=
          state.rules().hasSubject()
              && !owners
                  .computeIfAbsent(name, same -> state.rules().subjectOf(key))
                  .equals(requireNonNull(records.get(record).facts().filing()).subject());
    } else {
      String name = Applied.lookup(stored, key);
      seen.put(
          name,
          values.size() > 1 ? merged.computeIfAbsent(name, same -> state.merge(values)) : values);
    }
  }

  /** Takes a random number that names the batch. */
  void store(long batch, List<Message> messages) {
    Map<Integer, int[]> byGeneration = new TreeMap<>();
    for (StateSpec<?, ?, ?> state : work.plan().statesOf(stream)) {
      int[] own = fingerprints.getOrDefault(state.name(), new int[records.size()]);
      work.layout().written(state).forEach(generation -> byGeneration.put(generation.id(), own));
    }
    long keep = stream.history().orElseThrow().keep().toSeconds();
    if (isShared && work.keeps(Rule.SHARED_VERSIONS_ARE_FOUND)) {
      Revisions.share(work);
    }

    for (int i = 0; i < records.size(); i++) {
      InputRecord record = records.get(i);
      HistorySpec.Filing filing = requireNonNull(record.facts().filing());
      Map<Integer, Integer> own = new TreeMap<>();
      for (Map.Entry<Integer, int[]> generation : byGeneration.entrySet()) {
        own.put(generation.getKey(), generation.getValue()[i]);
      }
      work.transaction()
          .put(
              Ref.key(filing.digest(), filing.time(), Ref.nameOf(batch, i)),
              new Applied(
                      stream.storedName(),
                      false,
                      late.get(i),
                      new Arrival(
                          messages.get(record.message()).arrived(),
                          work.transaction().snapshot().txid(),
                          i),
                      record.data(),
                      own,
                      lookups.getOrDefault(i, Map.of()))
                  .encode(),
              Math.max(work.now() / 1000, filing.time().getEpochSecond()) + keep + 1);
    }
  }
}
