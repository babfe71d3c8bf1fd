package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.Rule;
import dev.tine.internal.aggregate.Arrival;
import dev.tine.internal.catalog.LastClose;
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
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** What the history keeps of one run's records besides their bytes: what each saw, and added. */
final class Trail {
  private final Work work;
  private final StreamSpec<?> stream;
  private final List<InputRecord> records;

  /** The epoch second at which a key's window starts, and a record's last, if that is to come. */
  private final Map<String, Long> keysAhead = new HashMap<>();

  private final long[] recordsAhead;

  /** By the name of a state, the fingerprint of each record. */
  private final Map<String, int[]> fingerprints = new HashMap<>();

  /** For each record, what it has looked up. Records that saw the same share one map. */
  private final List<Map<String, List<Value>>> lookups;

  /** By the name of a state and then by key, what a record keeps of one lookup. */
  private final Map<String, Map<String, Lookup>> kept = new HashMap<>();

  private final Map<String, Set<String>> closedKeys = new HashMap<>();
  private final BitSet late = new BitSet();

  /** Whether a record has looked up the versions of another subject. */
  private boolean isShared;

  /** What the history keeps of one lookup, and the subject whose versions those are, if any. */
  private record Lookup(Map<String, List<Value>> values, @Nullable String owner) {}

  Trail(Work work, StreamSpec<?> stream, List<InputRecord> records) {
    this.work = work;
    this.stream = stream;
    this.records = records;
    this.recordsAhead = new long[records.size()];
    this.lookups = new ArrayList<>(Collections.nCopies(records.size(), Map.of()));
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
          if (!closed.isEmpty() && closed.contains(key)) {
            late.set(record.getAsInt());
          }
          if (!keysAhead.isEmpty()) {
            int index = record.getAsInt();
            recordsAhead[index] = Math.max(recordsAhead[index], keysAhead.getOrDefault(key, 0L));
          }
        });
  }

  /** A rebuild needs a record for as long as its window's start is within the history's time. */
  void sawAhead(String key, long start) {
    keysAhead.merge(key, start, Math::max);
  }

  /** Takes note of a key whose window is closed, before the tracer is told of it. */
  void sawClosed(StateSpec<?, ?, ?> state, String key) {
    closedKeys.computeIfAbsent(state.name(), name -> new HashSet<>()).add(key);
  }

  void sawLookup(int record, StateSpec<?, ?, ?> state, String key, List<Value> values) {
    Lookup lookup =
        kept.computeIfAbsent(state.name(), name -> new HashMap<>())
            .computeIfAbsent(key, same -> lookup(state, key, values));
    String owner = lookup.owner();
    isShared |=
        owner != null
            && !owner.equals(requireNonNull(records.get(record).facts().filing()).subject());
    Map<String, List<Value>> seen = lookup.values();
    Map<String, List<Value>> before = lookups.get(record);
    if (before.isEmpty()) {
      lookups.set(record, seen);
    } else {
      // A map of one may be shared, and a larger one is the record's own.
      Map<String, List<Value>> all = before.size() == 1 ? new HashMap<>(before) : before;
      all.putAll(seen);
      lookups.set(record, all);
    }
  }

  private Lookup lookup(StateSpec<?, ?, ?> state, String key, List<Value> values) {
    StoredState stored = work.catalog().state(state.name());
    if (!state.rules().keepsVersions()) {
      return new Lookup(
          Map.of(Applied.lookup(stored, key), values.size() > 1 ? state.merge(values) : values),
          null);
    }
    return new Lookup(
        Map.of(Applied.datedLookup(stored, key), Applied.digest(state, values)),
        state.rules().hasSubject() ? state.rules().subjectOf(key) : null);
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

    if (!late.isEmpty()) {
      LastClose.noteLate(work);
    }
    Applied.Encoder encoder = new Applied.Encoder(stream.storedName(), byGeneration.keySet());
    IntFunction<String> names = Ref.namesOf(batch);
    int[][] columns = byGeneration.values().toArray(new int[0][]);
    int[] own = new int[columns.length];
    long txid = work.transaction().snapshot().txid();
    for (int i = 0; i < records.size(); i++) {
      InputRecord record = records.get(i);
      HistorySpec.Filing filing = requireNonNull(record.facts().filing());
      for (int generation = 0; generation < own.length; generation++) {
        own[generation] = columns[generation][i];
      }
      Arrival arrival = new Arrival(messages.get(record.message()).arrived(), txid, i);
      long from = Math.max(work.now() / 1000, filing.time().getEpochSecond());
      work.transaction()
          .put(
              Ref.key(filing.digest(), filing.time(), names.apply(i)),
              encoder.encode(false, late.get(i), arrival, record.data(), lookups.get(i), own),
              Math.max(recordsAhead[i], from) + keep + 1);
    }
  }
}
