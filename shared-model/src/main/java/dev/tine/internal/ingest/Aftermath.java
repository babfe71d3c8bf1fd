package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.commit.Change;
import dev.tine.internal.flow.States;
import dev.tine.internal.history.Chunk;
import dev.tine.internal.history.ChunkId;
import dev.tine.internal.history.Prints;
import dev.tine.internal.layout.Edits;
import dev.tine.internal.outbox.Chore;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Receipt;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntSupplier;

/** What a txid writes about its records besides the states: their history, and outbox chores. */
final class Aftermath {
  /** A chunk ends at these sizes, so that a page of events can hold a whole one. */
  private static final int CHUNK_BYTES = 64 << 10;

  private static final int CHUNK_RECORDS = 1_000;

  private final Workspace.Shared shared;
  private final StreamSpec<?> stream;
  private final List<InputRecord> records;
  private final Edits edits;

  /** By declared state, the print of each record. */
  private final Map<String, int[]> prints = new HashMap<>();

  /** Takes the records that the txid applies. */
  Aftermath(Workspace.Shared shared, StreamSpec<?> stream, List<InputRecord> records, Edits edits) {
    this.shared = shared;
    this.stream = stream;
    this.records = records;
    this.edits = edits;
  }

  /** Takes the prints of a state from which a record could be subtracted later. */
  Optional<States.Tracer> tracer(StateSpec<?, ?, ?> state, IntSupplier record) {
    if (stream.history().isEmpty()
        || !state.canSubtract()
        || shared.plan().whyOrdered(state).isPresent()) {
      return Optional.empty();
    }
    int[] own = prints.computeIfAbsent(state.name(), name -> new int[records.size()]);
    return Optional.of((key, amount) -> own[record.getAsInt()] += Prints.of(key, amount));
  }

  List<Change> cells(Receipt.Owner owner) {
    List<Change> cells = new ArrayList<>();
    if (stream.history().isPresent()) {
      for (List<Integer> some : chunks()) {
        cells.add(chunk(some, owner, cells.size()));
      }
    }
    if (!shared.plan().triggers().isEmpty()) {
      cells.addAll(Chore.Test.cells(shared.plan(), edits::touched, owner, shared.now()));
    }
    return cells;
  }

  /** The indexes of the records of each chunk. */
  private List<List<Integer>> chunks() {
    Map<String, List<Integer>> bySubject = new LinkedHashMap<>();
    for (int i = 0; i < records.size(); i++) {
      bySubject.computeIfAbsent(filing(i).subject(), subject -> new ArrayList<>()).add(i);
    }
    // [erased-stays-out]
    shared.lane().orders().erasing().ifPresent(bySubject::remove);
    List<List<Integer>> chunks = new ArrayList<>();
    int printBytes = Integer.BYTES * prints.size();
    for (List<Integer> all : bySubject.values()) {
      List<Integer> chunk = new ArrayList<>();
      int bytes = 0;
      for (int i : all) {
        int size = records.get(i).data().size() + printBytes;
        if (!chunk.isEmpty() && (bytes + size > CHUNK_BYTES || chunk.size() == CHUNK_RECORDS)) {
          chunks.add(chunk);
          chunk = new ArrayList<>();
          bytes = 0;
        }
        chunk.add(i);
        bytes += size;
      }
      chunks.add(chunk);
    }
    return chunks;
  }

  private Change chunk(List<Integer> some, Receipt.Owner owner, int number) {
    Map<String, List<Integer>> byGeneration = new TreeMap<>();
    for (StateSpec<?, ?, ?> state : shared.plan().statesOf(stream)) {
      int[] all = prints.get(state.name());
      List<Integer> own = all == null ? List.of() : some.stream().map(i -> all[i]).toList();
      shared.lane().generations().written(state).forEach(one -> byGeneration.put(one.name(), own));
    }
    List<Chunk.Entry> entries =
        some.stream().map(i -> new Chunk.Entry(filing(i).time(), records.get(i).data())).toList();
    Chunk chunk =
        new Chunk(
            stream.name(),
            shared.lane().orders().closedBefore(),
            new Prints(byGeneration),
            entries);
    Instant latest = Collections.max(entries.stream().map(Chunk.Entry::time).toList());
    long expires =
        Math.max(shared.now() / 1000, latest.getEpochSecond())
            + stream.history().orElseThrow().keep().toSeconds()
            + 1;
    ChunkId id = ChunkId.of(filing(some.get(0)).subject(), latest, owner, number);
    return new Change(
        Cell.absent(id.chunk(shared.plan().addresses())),
        Guarantee.OPAQUE,
        chunk.encode(),
        expires);
  }

  private HistorySpec.Filing filing(int record) {
    return requireNonNull(records.get(record).filing());
  }
}
