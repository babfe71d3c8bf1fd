package dev.tine.upgrade.internal;

import dev.tine.internal.aggregate.Arrival;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.records.Applied;
import dev.tine.internal.records.Ref;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Value;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns the chunks of an old history into records. A chunk holds one txid's records about one
 * subject. Its margin, the cell before it, holds what rebuilds and cancels have done to them.
 */
record OldHistory(OldManifest manifest, Store table, Lanes lanes, List<String> copied) {
  private static final String CHUNK = "-c";
  private static final String MARGIN = "-a";

  void read(List<Item> items, int index, Page page) {
    Item cell = items.get(index);
    String stem = OldItems.stem(cell.key());
    Value chunk = stem.endsWith(CHUNK) ? lanes.value(cell) : null;
    if (chunk == null) {
      return;
    }
    ByteReader in = open(chunk);
    String stream = in.text();
    long closedBefore = in.number() ^ Long.MIN_VALUE;
    Map<String, byte[]> prints = in.map(ByteReader::bytes);
    List<byte[]> records = in.list(ByteReader::bytes);

    String id = stem.substring(0, stem.length() - CHUNK.length());
    ItemKey marginKey =
        OldItems.inLane(cell.key().partition(), id + MARGIN, OldItems.lane(cell.key()));
    Item before = index > 0 ? items.get(index - 1) : table.get(List.of(marginKey)).get(marginKey);
    Set<Integer> cancelled =
        readMargin(
            before != null && before.key().equals(marginKey) ? lanes.value(before) : null, prints);
    Map<Integer, ByteBuffer> byGeneration = byGeneration(prints, page);

    // The topology, "history", the subject's digest and a stripe
    String[] words = cell.key().partition().split("#", -1);
    long second = 0;
    for (int i = 0; i < records.size(); i++) {
      long step = in.number();
      second += (step >>> 1) ^ -(step & 1);
      Instant time = Instant.ofEpochSecond(second, in.number());
      Map<Integer, Integer> fingerprints = new TreeMap<>();
      byGeneration.forEach(
          (generation, own) ->
              fingerprints.put(generation, own.hasRemaining() ? own.getInt() : Applied.UNKNOWN));
      Applied record =
          new Applied(
              stream,
              cancelled.contains(i),
              wasLate(page.plan(), stream, time, closedBefore),
              Arrival.UNKNOWN,
              new Bytes(records.get(i)),
              fingerprints,
              Map.of());
      String key = Ref.key(words[2], time, words[3] + "-" + id + "-" + i);
      page.add(key, record.encode(), cell.expires());
      if (record.cancelled()) {
        OldCancels.note(key, cell.expires(), page);
      }
    }
  }

  /** Adds a margin's fingerprints to its chunk's, and returns the records that it has cancelled. */
  private static Set<Integer> readMargin(@Nullable Value margin, Map<String, byte[]> prints) {
    Set<Integer> cancelled = new HashSet<>();
    if (margin != null) {
      ByteReader in = open(margin);
      prints.putAll(in.map(ByteReader::bytes));
      while (in.hasMore()) {
        cancelled.add(in.count());
        in.number(); // The close that was in force, and the states that have kept the record
        in.texts();
      }
    }
    return cancelled;
  }

  /** By the id of each new generation that has the records, their fingerprints if it had any. */
  private Map<Integer, ByteBuffer> byGeneration(Map<String, byte[]> prints, Page page) {
    Map<Integer, ByteBuffer> byGeneration = new TreeMap<>();
    for (String state : copied) {
      byte[] own = prints.get(manifest.orders().live().getOrDefault(state, state));
      if (own != null) {
        byGeneration.put(page.generation(state).id(), ByteBuffer.wrap(own));
      }
    }
    return byGeneration;
  }

  /** Whether one of the windows that all keys of some state share was closed at a record's time. */
  private static boolean wasLate(Plan plan, String stream, Instant time, long closedBefore) {
    if (time.toEpochMilli() >= closedBefore || !plan.streamNames().contains(stream)) {
      return false;
    }
    for (StateSpec<?, ?, ?> state : plan.statesOf(plan.stream(stream))) {
      WindowScheme windows = state.keys().windows();
      if (windows != null
          && windows.containing(time).stream()
              .anyMatch(one -> one.end().toEpochMilli() <= closedBefore)) {
        return true;
      }
    }
    return false;
  }

  private static ByteReader open(Value value) {
    ByteReader in = new ByteReader(value.bytes().array());
    in.requireForm(1, "A part of the history");
    return in;
  }
}
