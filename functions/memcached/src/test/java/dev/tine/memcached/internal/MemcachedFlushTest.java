package dev.tine.memcached.internal;

import static dev.tine.conformance.internal.Items.cells;
import static dev.tine.conformance.internal.Items.firstPuts;
import static dev.tine.conformance.internal.Items.keys;
import static dev.tine.conformance.internal.MarkableStoreConformance.assertStops;
import static dev.tine.memcached.internal.Cluster.tell;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.emulators.internal.servers.StoreServer;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.StoreUrl;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A flush skips the mark only by chance, so these tests put it back as it was. */
@Tag("server")
class MemcachedFlushTest {
  private static final List<Item> CELLS = cells("p", 5);
  private static final String MARK = "tine:mark:" + Bytes.of("token").digest();

  @AutoClose final Cluster cluster = new Cluster();
  @TempDir Path data;

  @Test
  void aFlushThatSkipsTheMarkStopsTheStateEvenRightAfterAnother() {
    StoreServer server = cluster.start(data);
    MemcachedStore memcached = cluster.open(server);
    tell(server, "flush_all");
    Store store = filled(memcached);

    flushAllButTheMark(server);

    assertLost(store);
    assertLost(cluster.open(server).guarded("state", "token"));
  }

  @Test
  void aResetOfTheStatisticsDoesNotHideAFlush() {
    StoreServer server = cluster.start(data);
    Store store = filled(cluster.open(server));

    flushAllButTheMark(server);
    assertThat(tell(server, "stats reset")).isEqualTo("RESET");

    assertLost(store);
  }

  @Test
  void aResetOfTheStatisticsStopsNothing() {
    StoreServer server = cluster.start(data);
    tell(server, "flush_all");
    Store store = filled(cluster.open(server));

    assertThat(tell(server, "stats reset")).isEqualTo("RESET");

    assertWhole(store);
  }

  @Test
  void aFlushThatTheServerRefusesStopsNothing() {
    StoreServer server = cluster.start(data, "-M", "-o", "slab_automove=0", "-F");
    Store store = filled(cluster.open(server));

    assertThat(tell(server, "flush_all")).contains("not allowed");

    assertWhole(store);
  }

  @Test
  void aMarkOfFormat2OpensAndIsGuardedFromThenOn() {
    StoreServer server = cluster.start(data);
    tell(server, "flush_all");
    Store store = filled(cluster.open(server));
    setMark(server, "1 of 1");

    assertWhole(store);
    flushAllButTheMark(server);

    assertLost(store);
  }

  private static Store filled(MemcachedStore memcached) {
    memcached.mark("state", "token");
    Store store = memcached.guarded("state", "token");
    store.put(firstPuts(CELLS));
    return store;
  }

  private static void flushAllButTheMark(StoreServer server) {
    try (Node node = new Node(new StoreUrl.Server(server.url().getHost(), server.port()))) {
      String mark = new String(node.read(List.of(MARK)).get(MARK).getValue(), UTF_8);
      assertThat(tell(server, "flush_all")).isEqualTo("OK");
      setMark(server, mark);
    }
  }

  private static void setMark(StoreServer server, String value) {
    assertThat(tell(server, "set " + MARK + " 0 0 " + value.length() + "\r\n" + value))
        .isEqualTo("STORED");
  }

  private static void assertWhole(Store store) {
    assertThat(store.get(keys(CELLS)).values()).containsExactlyInAnyOrderElementsOf(CELLS);
  }

  private static void assertLost(Store store) {
    assertStops(() -> store.get(keys(CELLS)), "lost", "flushed");
    assertStops(() -> store.put(firstPuts(CELLS)), "lost", "flushed");
  }
}
