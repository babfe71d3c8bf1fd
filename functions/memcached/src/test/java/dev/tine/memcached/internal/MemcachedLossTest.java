package dev.tine.memcached.internal;

import static dev.tine.conformance.internal.Items.cell;
import static dev.tine.conformance.internal.Items.cells;
import static dev.tine.conformance.internal.Items.firstPuts;
import static dev.tine.conformance.internal.Items.key;
import static dev.tine.conformance.internal.Items.keys;
import static dev.tine.conformance.internal.Items.noise;
import static dev.tine.conformance.internal.MarkableStoreConformance.assertStops;
import static dev.tine.conformance.internal.MarkableStoreConformance.newlyMarked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tine.conformance.internal.Sockets;
import dev.tine.emulators.internal.servers.StoreServer;
import dev.tine.internal.TineException;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each way in which Memcached can lose an item is either ruled out or stops with its cause. */
@Tag("server")
class MemcachedLossTest {
  private static final List<Item> CELLS = cells("p", 100);

  @AutoClose final Cluster cluster = new Cluster();
  @TempDir Path data;

  @ParameterizedTest
  @CsvSource({
    "-o slab_automove=0, evict items when it is full",
    "-M, evict items when it moves memory",
    "-M -o slab_automove=0 -C, conditional writes turned off"
  })
  void anUnsuitableServerIsRefusedByItsSettings(String arguments, String cause) {
    MemcachedStore store = cluster.open(cluster.start(data, arguments.split(" ", -1)));

    assertStops(() -> newlyMarked(store), cause, "-M -o slab_automove=0");
  }

  @Test
  void aServerThatEvictsAfterItWasCheckedStopsTheState() throws InterruptedException {
    StoreServer server = cluster.start(data, "-M", "-o", "slab_automove=0", "-m", "4");
    Store store = newlyMarked(cluster.open(server));
    List<Item> stored = fill(store);

    // This has the server take a page from any class of items, as its automatic mover would.
    for (int i = 0; i < 200 && isExact(store, stored); i++) {
      Cluster.tell(server, "slabs reassign -1 1");
      Thread.sleep(25);
    }

    assertStops(() -> store.get(keys(stored)), "has evicted items");
  }

  @Test
  void aFullServerFailsWritesAndKeepsEveryItemUntilItIsGivenMore() {
    StoreServer server = cluster.start(data, "-M", "-o", "slab_automove=0", "-m", "4");
    Store store = newlyMarked(cluster.open(server));
    List<Item> stored = fill(store);
    List<Put> replacement = List.of(new Put(large(stored.get(0).key(), 2), 1));

    assertThatExceptionOfType(StoreException.class)
        .isThrownBy(() -> store.put(replacement))
        .withMessageContaining("it is full");
    assertThat(store.get(keys(stored)).values()).containsExactlyInAnyOrderElementsOf(stored);

    assertThat(Cluster.tell(server, "cache_memlimit 64")).isEqualTo("OK");
    assertThat(store.put(replacement)).isEmpty();
  }

  @Test
  void theLossOfOneServerStopsJustTheKeysThatItHeld() {
    StoreServer lost = cluster.start(data);
    Store store = newlyMarked(cluster.open(cluster.start(data), lost));
    store.put(firstPuts(CELLS));

    lost.restart();

    assertStops(() -> store.get(keys(CELLS)), lost.url().getAuthority(), "lost");
    assertThat(CELLS.stream().filter(cell -> isExact(store, List.of(cell)))).hasSizeBetween(20, 80);
  }

  @Test
  void aChangedListOfServersIsRefusedAndTheOldOneStillWorks() {
    StoreServer first = cluster.start(data);
    StoreServer second = cluster.start(data);
    StoreServer third = cluster.start(data);
    cluster.open(first, second).mark("state", "token");
    cluster.open(first, second).guarded("state", "token").put(firstPuts(CELLS));

    for (MemcachedStore changed :
        List.of(
            cluster.open(second, first), cluster.open(first), cluster.open(first, second, third))) {
      Store store = changed.guarded("state", "token");
      assertThat(CELLS).noneMatch(cell -> isExact(store, List.of(cell)));
    }
    assertStops(
        () -> cluster.open(second, first).guarded("state", "token").get(keys(CELLS)),
        "in the order");
    assertThat(isExact(cluster.open(first, second).guarded("state", "token"), CELLS)).isTrue();
  }

  @Test
  void oneServerUnderTwoNamesIsRefused() {
    int port = cluster.start(data).port();

    assertStops(
        () -> newlyMarked(cluster.open("127.0.0.1:" + port + ",localhost:" + port)),
        "List each server once");
  }

  @Test
  void aFlushAtAnyMomentNeverLetsACountFallBack() {
    StoreServer server = cluster.start(data);
    MemcachedStore memcached = cluster.open(server);
    ItemKey key = key("p", "count");
    for (int round = 0; round < 200; round++) {
      Store store = newlyMarked(memcached);
      store.put(firstPuts(List.of(cell(key, 1, "1"))));
      CompletableFuture<String> flush =
          CompletableFuture.supplyAsync(() -> Cluster.tell(server, "flush_all"));

      assertStops(
          () -> {
            for (long version = 1; version < 1_000_000; version++) {
              assertThat(store.get(List.of(key))).containsEntry(key, cell(key, version, "1"));
              assertThat(store.put(List.of(new Put(cell(key, version + 1, "1"), version))))
                  .isEmpty();
            }
          },
          "lost");
      assertThat(flush.join()).isEqualTo("OK");
    }
  }

  @Test
  void aServerThatIsDownIsAFailureAndNotAnEmptyStore() {
    StoreServer server = cluster.start(data);
    Store store = newlyMarked(cluster.open(server));

    server.kill();

    assertThatExceptionOfType(StoreException.class)
        .isThrownBy(() -> store.get(keys(CELLS)))
        .withMessageContaining(server.url().getAuthority());
  }

  @ParameterizedTest
  @CsvSource({"2", "29", "400"})
  void anItemIsStoredUnderAFixedNameUntilADayAfterItsExpiry(int days) {
    StoreServer server = cluster.start(data);
    MemcachedStore store = cluster.open(server);
    store.mark("state", "token");
    long expires = Instant.now().plus(Duration.ofDays(days)).getEpochSecond();

    store
        .guarded("state", "token")
        .put(
            firstPuts(
                List.of(
                    new Item(key("p", "s"), 1, new Attributes().with(Table.EXPIRES, expires)))));

    String answer = Cluster.tell(server, "mg tine:7SXwTwaEFlf8cHPDnyyoPw t");
    assertThat(answer).startsWith("HD t");
    assertThat(Duration.ofSeconds(Long.parseLong(answer.substring(4))))
        .isCloseTo(Duration.ofDays(days + 1), Duration.ofMinutes(10));
  }

  @Test
  void itemsCannotBeReadWithoutAMark() {
    assertThatIllegalStateException()
        .isThrownBy(() -> cluster.open(cluster.start(data)).get(keys(CELLS)));
  }

  @Test
  void theServerListensOnLoopbackAlone() throws IOException {
    Sockets.assertLoopbackOnly(cluster.start(data).pid());
  }

  /**
   * Returns true if the cells read back exactly and false if the read stops. Else the test fails.
   */
  private static boolean isExact(Store store, List<Item> cells) {
    try {
      assertThat(store.get(keys(cells)).values()).containsExactlyInAnyOrderElementsOf(cells);
      return true;
    } catch (TineException stopped) {
      return false;
    }
  }

  private static List<Item> fill(Store store) {
    List<Item> stored = new ArrayList<>();
    assertThatExceptionOfType(StoreException.class)
        .isThrownBy(
            () -> {
              for (int i = 0; i < 10_000; i++) {
                Item cell = large(key("p", "%05d".formatted(i)), 1);
                store.put(firstPuts(List.of(cell)));
                stored.add(cell);
              }
            })
        .withMessageContaining("it is full");
    return stored;
  }

  private static Item large(ItemKey key, long version) {
    return new Item(key, version, new Attributes().with("val", new Bytes(noise(20_000))));
  }
}
