package dev.tine.internal.operate;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.commit.Change;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Run;
import dev.tine.internal.history.Chunk;
import dev.tine.internal.history.ChunkId;
import dev.tine.internal.history.Margin;
import dev.tine.internal.history.Prints;
import dev.tine.internal.layout.Edits;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Runs a page of the history into a rebuild's generation. Each chunk goes into its own lane, and
 * its margin says so in the same txid.
 */
record Replay(Desk desk, StateSpec<?, ?, ?> state, Operation operation) {
  private static final int SCAN_ITEMS = 200;
  private static final int MOST_SCANS = 20;
  private static final int PAGE_BYTES = 2 << 20;

  /** A txid of several chunks touches so many keys at most, to stay within the heap. */
  private static final int MOST_KEYS = 20_000;

  private record Found(ChunkId id, Chunk chunk, long expires) {}

  /** One run of a record. */
  private record Origin(Found found, int index, boolean cancelled) {}

  Operation step(Heads heads) {
    Map<String, List<Found>> byStream = new TreeMap<>();
    desk.plan().streamsOf(state).forEach(stream -> byStream.put(stream, new ArrayList<>()));
    ItemKey after = Places.key(operation.place());
    long bytes = 0;
    int scans = 0;
    // A chunk costs a write for its margin, and seldom more than a few for its keys.
    long room = desk.session().mostWrites() / 8;
    do {
      OrderedStore.Page page =
          desk.ledger().store().scan(Table.STATE, desk.addresses().history(), after, SCAN_ITEMS);
      List<Found> strays = new ArrayList<>();
      for (Item item : page.items()) {
        // A chunk that is not committed by now is one of a txid that writes the generation itself.
        Value value = ChunkId.isChunk(item.key()) ? heads.committedValue((Cell) item) : null;
        if (value == null) {
          continue;
        }
        Chunk chunk = Chunk.decode(value);
        Found found =
            new Found(ChunkId.at(desk.addresses(), item.key()), chunk, ((Cell) item).expires());
        List<Found> wanted = byStream.get(chunk.stream());
        // [replay-once]
        if (wanted != null && !chunk.prints().has(operation.generation())) {
          wanted.add(found);
          bytes += value.bytes().size();
          room--;
        } else if (!desk.plan().streamNames().contains(chunk.stream())) {
          strays.add(found);
        }
      }
      requireNotCounted(strays, heads);
      after = page.next();
    } while (after != null && room > 0 && bytes < PAGE_BYTES && ++scans < MOST_SCANS);
    long records = 0;
    for (List<Found> chunks : byStream.values()) {
      records += desk.commitAll(chunks, found -> found.id().lane(), this::prepare);
    }
    return operation.at(Places.after(operation.place(), after), records, 0);
  }

  /** Throws if the live generation holds a chunk of a stream that has left the topology. */
  private void requireNotCounted(List<Found> strays, Heads heads) {
    if (strays.isEmpty() || operation.settings().dryRun()) {
      return;
    }
    Map<ItemKey, Item> margins =
        desk.ledger()
            .store()
            .get(strays.stream().map(found -> found.id().margin(desk.addresses())).toList());
    String live = operation.settings().replaces();
    for (Found found : strays) {
      Value margin =
          margins.get(found.id().margin(desk.addresses())) instanceof Cell cell
              ? heads.committedValue(cell)
              : null;
      if (found.chunk().prints().has(live) || Margin.decode(margin).prints().has(live)) {
        throw new Rebuild.Failure(
            ("The state has counted records of stream '%s', which this deploy does not declare."
                    + " Declare it again: feed the state from it to keep them, or do not, to leave them out.")
                .formatted(found.chunk().stream()));
      }
    }
  }

  private Desk.Draft prepare(LaneView lane, List<Found> chunks) {
    Procedure.requireCurrent(lane, operation);
    Iterator<Cell> cells =
        Desk.load(lane, chunks.stream().map(found -> found.id().margin(desk.addresses())).toList())
            .iterator();
    Map<ChunkId, Cell> margins = new LinkedHashMap<>();
    List<Found> fresh = new ArrayList<>();
    for (Found found : chunks) {
      Cell cell = cells.next();
      // [replay-once]
      if (!Margin.decode(cell.value()).prints().has(operation.generation())) {
        margins.put(found.id(), cell);
        fresh.add(found);
      }
    }
    Set<Origin> leftOut = new HashSet<>();
    while (true) {
      List<Origin> origins = new ArrayList<>();
      List<Rerun.Pass> passes = new ArrayList<>();
      for (Found found : fresh) {
        addPasses(
            found,
            Margin.decode(requireNonNull(margins.get(found.id())).value()),
            leftOut,
            origins,
            passes);
      }
      Edits edits = new Edits(desk.layouts(), lane, desk.session().now(), before -> {});
      Rerun rerun =
          new Rerun(
              desk,
              edits,
              List.of(lane.generations().filling(state).orElseThrow()),
              passes,
              chunks.size() > 1 ? MOST_KEYS : Integer.MAX_VALUE);
      Run.Result result = rerun.into(state, chunks.get(0).chunk().stream());
      if (!leaveOutCancelled(result, origins, leftOut)) {
        return draft(lane, edits, fresh, margins, printsOf(fresh, origins, passes, rerun));
      }
    }
  }

  /**
   * [replay-under-old-close] A record goes where it went the first time. If it has been cancelled,
   * it is then taken out of the window that it was taken out of, which may be a later one.
   */
  private void addPasses(
      Found found,
      Margin margin,
      Set<Origin> leftOut,
      List<Origin> origins,
      List<Rerun.Pass> passes) {
    for (int i = 0; i < found.chunk().entries().size(); i++) {
      Margin.Cancel cancel = margin.cancels().get(i);
      Origin origin = new Origin(found, i, cancel != null);
      if (cancel != null && (!state.canSubtract() || leftOut.contains(origin))) {
        continue;
      }
      Bytes data = found.chunk().entries().get(i).data();
      origins.add(origin);
      passes.add(new Rerun.Pass(data, found.chunk().closedBefore(), false));
      if (cancel != null) {
        origins.add(origin);
        passes.add(new Rerun.Pass(data, cancel.closedBefore(), true));
      }
    }
  }

  /** Throws if a record that counts has failed, and returns whether a cancelled one has. */
  private boolean leaveOutCancelled(Run.Result result, List<Origin> origins, Set<Origin> leftOut) {
    result
        .blamed()
        .forEach(
            (pass, cause) -> {
              Origin origin = origins.get(pass);
              if (!origin.cancelled()) {
                throw new Rebuild.Failure(
                    "Today's code fails on record %s. Mend the code, or cancel the record. The cause: %s"
                        .formatted(
                            new ChunkId.Ref(origin.found().id(), origin.index()),
                            Faults.describe(cause)));
              }
              leftOut.add(origin);
            });
    Throwable failure = result.failure();
    if (failure != null && result.blamed().isEmpty()) {
      throw new Rebuild.Failure("Today's code fails on the history: " + Faults.describe(failure));
    }
    return !result.blamed().isEmpty();
  }

  private Map<ChunkId, int[]> printsOf(
      List<Found> fresh, List<Origin> origins, List<Rerun.Pass> passes, Rerun rerun) {
    Map<ChunkId, int[]> prints = new HashMap<>();
    fresh.forEach(
        found ->
            prints.put(
                found.id(), new int[state.canSubtract() ? found.chunk().entries().size() : 0]));
    for (int pass = 0; pass < passes.size() && state.canSubtract(); pass++) {
      Origin origin = origins.get(pass);
      requireNonNull(prints.get(origin.found().id()))[origin.index()] = rerun.print(pass);
    }
    return prints;
  }

  private Desk.Draft draft(
      LaneView lane,
      Edits edits,
      List<Found> fresh,
      Map<ChunkId, Cell> margins,
      Map<ChunkId, int[]> prints) {
    List<Change> changes = new ArrayList<>(edits.finish());
    long records = 0;
    for (Found found : fresh) {
      Cell cell = requireNonNull(margins.get(found.id()));
      Margin old = Margin.decode(cell.value());
      Prints own =
          new Prints(
              Map.of(
                  operation.generation(),
                  IntStream.of(requireNonNull(prints.get(found.id()))).boxed().toList()));
      Prints all =
          old.prints().plus(own, name -> own.has(name) || lane.orders().live().containsValue(name));
      changes.add(
          new Change(
              cell,
              Guarantee.OPAQUE,
              new Margin(all, old.cancels()).encode(),
              Margin.expires(found.expires())));
      records += found.chunk().entries().size();
    }
    return new Desk.Draft(changes, edits.attachments(), records);
  }
}
