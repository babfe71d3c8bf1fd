package dev.tine.memcached.internal;

import static dev.tine.conformance.internal.Items.cells;
import static dev.tine.conformance.internal.Items.firstPuts;
import static dev.tine.conformance.internal.MarkableStoreConformance.assertStops;
import static dev.tine.conformance.internal.MarkableStoreConformance.newlyMarked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.emulators.internal.servers.StoreServer;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.ScannableStore;
import dev.tine.internal.store.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The upgrade finds a state's items through the servers' crawlers. */
@Tag("server")
class MemcachedScanTest {
  private static final List<Item> CELLS = cells("wanted", 3_000);

  @AutoClose final Cluster cluster = new Cluster();
  @TempDir Path data;

  @Test
  void aScanFindsEachItemOfItsMarkAndPrefixOnceOnAllServers() {
    MemcachedStore servers = cluster.open(start(), start());
    ScannableStore store = (ScannableStore) newlyMarked(servers);
    store.put(firstPuts(CELLS));
    store.put(firstPuts(cells("other", 50)));
    newlyMarked(servers).put(firstPuts(cells("wanted", 50)));

    List<Item> found = new ArrayList<>();
    ItemKey after = null;
    do {
      OrderedStore.Page page = store.scan(Table.STATE, "wanted", after, 700);
      found.addAll(page.items());
      after = page.next();
    } while (after != null);

    assertThat(found).containsExactlyInAnyOrderElementsOf(CELLS);
    assertThat(store.scan(Table.STATE, "wanted", found.get(99).key(), 700).items())
        .startsWith(found.get(100));
  }

  @Test
  void aServerThatHasLostTheItemsDoesNotPassForEmpty() {
    StoreServer server = start();
    ScannableStore store = (ScannableStore) newlyMarked(cluster.open(server));
    store.put(firstPuts(CELLS));

    Cluster.tell(server, "flush_all");

    assertStops(() -> store.scan(Table.STATE, "wanted", null, 10), "has lost the state");
  }

  @Test
  void aServerThatDoesNotListItsItemsSaysSo() {
    StoreServer server = cluster.start(data, "-M", "-o", "slab_automove=0", "-X");
    ScannableStore store = (ScannableStore) newlyMarked(cluster.open(server));

    assertStops(() -> store.scan(Table.STATE, "wanted", null, 10), "does not list its items");
  }

  private StoreServer start() {
    return cluster.start(data, "-M", "-o", "slab_automove=0");
  }
}
