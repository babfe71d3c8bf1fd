package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.Rule;
import dev.tine.internal.aggregate.Arrival;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.flow.States;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.read.Loaded;
import dev.tine.internal.read.RangeBudget;
import dev.tine.internal.records.Passed;
import dev.tine.internal.runs.Row;
import dev.tine.internal.sinks.Output;
import dev.tine.internal.state.Lateness;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The state that one run of a piece sees, and the changes that it would make. */
final class Workspace implements States.Writable {
  /** What all runs on one snapshot share: the keys that the txid rests on, and those looked up. */
  record Shared(Work work, Loaded ordered, Loaded lookups, Runnable tick) {}

  private record Edit(
      StateSpec<?, ?, ?> state, String key, boolean merges, @Nullable Value value) {}

  private final Shared shared;
  private final Work work;
  private final Piece piece;
  private final List<InputRecord> records;
  private final Footprint footprint;
  private final Optional<Trail> trail;
  private final Output output;
  private final EventTimes times;
  private final List<Edit> edits = new ArrayList<>();

  // Every step enters each record, and these spare it the way to each one's objects.
  private final int[] messages;
  private final long[] arrivals;

  private int record = -1;
  private long lastArrived = Long.MIN_VALUE;

  /** Makes one for a run of these records of the piece. */
  Workspace(Shared shared, Piece piece, List<InputRecord> records) {
    this.shared = shared;
    this.work = shared.work();
    this.piece = piece;
    this.records = records;
    this.messages = new int[records.size()];
    this.arrivals = new long[records.size()];
    for (int i = 0; i < messages.length; i++) {
      messages[i] = records.get(i).message();
      arrivals[i] = piece.messages().get(messages[i]).arrived();
    }
    this.output = new Output(work);
    this.times = new EventTimes(piece.stream());
    this.footprint = new Footprint(piece.messages().size());
    this.trail = piece.stream().history().map(history -> new Trail(work, piece.stream(), records));
  }

  /** Adds the run's changes, and its records' history, to the transaction. */
  void store(long batch) {
    output.store(batch);
    StateSpec<?, ?, ?> state = null;
    List<Generation> generations = List.of();
    for (Edit edit : edits) {
      if (!edit.state().equals(state)) {
        state = edit.state();
        generations = work.layout().written(state);
      }
      Value value = edit.value();
      for (Generation generation : generations) {
        if (edit.merges()) {
          work.merge(edit.state(), generation, edit.key(), requireNonNull(value));
        } else {
          work.put(
              edit.state(), generation, edit.key(), value == null ? List.of() : List.of(value));
        }
      }
    }
    times.store(work.transaction());
    trail
        .filter(history -> work.keeps(Rule.HISTORY_IN_TXID))
        .ifPresent(history -> history.store(batch, piece.messages()));
  }

  /** By the name of each state that a condition rests on, the keys that the run changes. */
  Map<String, List<String>> watched() {
    Map<String, List<String>> changed = new HashMap<>();
    work.plan().states().stream()
        .filter(work.plan()::isWatched)
        .forEach(state -> changed.put(state.name(), new ArrayList<>()));
    for (int i = 0; i < edits.size() && !changed.isEmpty(); i++) {
      List<String> keys = changed.get(edits.get(i).state().name());
      if (keys != null) {
        keys.add(edits.get(i).key());
      }
    }
    return changed;
  }

  /** The sinks to which the run gives anything. */
  Set<String> sinks() {
    return output.sinks();
  }

  @Override
  public void emit(String sink, String key, byte[] json) {
    HistorySpec.Filing filing = record < 0 ? null : records.get(record).facts().filing();
    footprint.addOutput(output.add(sink, key, filing == null ? null : filing.digest(), json));
  }

  @Override
  public void merge(StateSpec<?, ?, ?> state, String key, Value partial) {
    footprint.addChange(edits.size());
    edits.add(new Edit(state, key, true, partial));
  }

  @Override
  public void put(StateSpec<?, ?, ?> state, String key, @Nullable Value value) {
    footprint.addChange(edits.size());
    edits.add(new Edit(state, key, false, value));
  }

  @Override
  public List<List<Value>> read(StateSpec<?, ?, ?> state, List<String> keys) {
    boolean rests = !state.rules().waits() || work.keeps(Rule.JOIN_RESTS_ON_OTHER_SIDE);
    Loaded loaded = rests ? shared.ordered() : shared.lookups();
    loaded.load(state, keys);
    return keys.stream().map(key -> loaded.stored(state, key)).toList();
  }

  @Override
  public void load(StateSpec<?, ?, ?> state, List<String> keys, Reading reading) {
    loadedFor(reading).load(state, keys);
  }

  @Override
  public <V> @Nullable V value(StateSpec<?, ?, V> state, String key, Reading reading) {
    if (reading == Reading.LOOKUP && record >= 0 && trail.isPresent()) {
      trail.get().sawLookup(record, state, key, shared.lookups().stored(state, key));
    }
    return loadedFor(reading).value(state, key);
  }

  @Override
  public void range(
      StateSpec<?, ?, ?> state, Range range, BiPredicate<String, List<Value>> visitor) {
    work.scan(state, range.keys(), new RangeBudget().counting(range, visitor));
  }

  @Override
  public <T> Consumer<T> watching(Consumer<T> out) {
    // A Kafka record's arrival may be its producer's word, and this clock may be slow.
    boolean isTold =
        piece.messages().get(0).identity().isDatedBySender()
            && work.keeps(Rule.SENDERS_TIME_MOVES_NO_WATERMARK);
    if (isTold && work.keeps(Rule.SWEEP_DATES_SENDERS_RECORDS)) {
      times.leaveUndated();
    }
    return times.watching(out, isTold ? () -> Math.max(work.now(), arrived()) : this::arrived);
  }

  @Override
  public long watermark(String step) {
    String key = Passed.watermarkKey(step);
    Optional<Row> row =
        work.keeps(Rule.BATCH_RESTS_ON_WATERMARK)
            ? work.transaction().get(key)
            : work.transaction().snapshot().get(key);
    return Passed.watermarkIn(row.filter(stored -> work.keeps(Rule.LATE_IS_DEAD_LETTER)));
  }

  @Override
  public List<String> waitingIn(StateSpec<?, ?, ?> state, List<String> keys) {
    List<List<Value>> values = work.get(state, keys);
    return IntStream.range(0, keys.size())
        .filter(index -> !values.get(index).isEmpty())
        .mapToObj(keys::get)
        .toList();
  }

  @Override
  public long closedBefore() {
    return work.catalog().closedBefore();
  }

  @Override
  public long requireOpen(StateSpec<?, ?, ?> state, String key) {
    long closed = work.keeps(Rule.CLOSED_STAYS_CLOSED) ? closedBefore() : Lateness.NO_CLOSE;
    long closes =
        Lateness.requireOpen(
            state, key, closed, work.keeps(Rule.LATENESS_BY_ARRIVAL) ? arrived() : work.now());
    if (trail.isPresent() && state.rules().endsBy(key, closedBefore())) {
      trail.get().sawClosed(state, key);
    }
    return closes;
  }

  @Override
  public void sawWindow(String key, Instant start) {
    if (start.getEpochSecond() > work.now() / 1000 && work.keeps(Rule.HISTORY_OUTLASTS_WINDOW)) {
      trail.ifPresent(history -> history.sawAhead(key, start.getEpochSecond()));
    }
  }

  @Override
  public Optional<Tracer> tracer(StateSpec<?, ?, ?> state) {
    return trail.flatMap(history -> history.tracer(state, () -> record));
  }

  @Override
  public long arrived() {
    // A tuple that several records made is as late as the last of them.
    if (record < 0 && lastArrived == Long.MIN_VALUE) {
      lastArrived = piece.messages().stream().mapToLong(Message::arrived).max().orElseThrow();
    }
    return record < 0 ? lastArrived : arrivals[record];
  }

  @Override
  public Arrival arrival() {
    return new Arrival(
        arrived(), work.transaction().snapshot().txid(), record < 0 ? records.size() : record);
  }

  @Override
  public void tick() {
    shared.tick().run();
  }

  @Override
  public void enter(int next) {
    record = next;
  }

  @Override
  public int message() {
    return record < 0 ? -1 : messages[record];
  }

  @Override
  public void addKey(String key, int keysBefore) {
    footprint.addKey(message(), key, keysBefore);
  }

  @Override
  public void touchKey() {
    footprint.touchKey(message());
  }

  @Override
  public void allowLookups(int count) {
    footprint.hold(message(), count);
  }

  @Override
  public boolean emitsNewValues(StateSpec<?, ?, ?> state) {
    return work.plan().emitsNewValues(state);
  }

  private Loaded loadedFor(Reading reading) {
    return reading == Reading.ORDERED ? shared.ordered() : shared.lookups();
  }
}
