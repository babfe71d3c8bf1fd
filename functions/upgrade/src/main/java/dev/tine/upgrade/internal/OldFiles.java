package dev.tine.upgrade.internal;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The values of an old generation in files. It merges all layers of all lanes in key order. */
record OldFiles(OldGeneration generation, OldStores stores, Lanes lanes) implements Source {
  /** The windows of all layers share so many bytes. */
  private static final int WINDOWS_BYTES = 2 << 20;

  private static final int LEAST_WINDOW_BYTES = 8 << 10;

  @Override
  public Optional<Bytes> read(Bytes cursor, Page page) {
    List<LayerReader> readers = open(new ByteReader(cursor.array()));
    // Of a lane's layers that have a key, the newest comes last.
    PriorityQueue<Integer> waiting =
        new PriorityQueue<>(
            Comparator.<Integer, String>comparing(i -> readers.get(i).key(), ItemKey::compare)
                .thenComparing(Comparator.naturalOrder()));
    IntStream.range(0, readers.size())
        .filter(i -> !readers.get(i).hasEnded())
        .forEach(waiting::add);
    while (!waiting.isEmpty() && !page.isFull()) {
      String key = readers.get(waiting.element()).key();
      SortedMap<Integer, Value> shares = new TreeMap<>();
      while (!waiting.isEmpty() && readers.get(waiting.element()).key().equals(key)) {
        int index = waiting.remove();
        LayerReader reader = readers.get(index);
        Value share = reader.value();
        if (share == null) {
          shares.remove(reader.lane());
        } else {
          shares.put(reader.lane(), share);
        }
        reader.advance();
        if (!reader.hasEnded()) {
          waiting.add(index);
        }
      }
      page.addTotal(generation.state(), key, List.copyOf(shares.values()));
    }
    ByteWriter places = new ByteWriter();
    readers.forEach(reader -> reader.writePlace(places));
    return waiting.isEmpty() ? Optional.empty() : Optional.of(new Bytes(places.toByteArray()));
  }

  private List<LayerReader> open(ByteReader places) {
    List<OldLayer> layers = new ArrayList<>();
    for (Item cell : stores.fileLists(generation)) {
      layers.addAll(OldLayer.listedIn(OldItems.lane(cell.key()), lanes.value(cell)));
    }
    FileStore files = stores.files(generation);
    int window = Math.max(LEAST_WINDOW_BYTES, WINDOWS_BYTES / Math.max(1, layers.size()));
    List<LayerReader> readers = new ArrayList<>();
    for (OldLayer layer : layers) {
      readers.add(
          places.hasMore()
              ? new LayerReader(files, layer, window, places.count(), places.count())
              : new LayerReader(files, layer, window, 0, 0));
    }
    return readers;
  }
}
