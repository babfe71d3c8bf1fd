package dev.tine.cassandra.internal;

import static dev.tine.conformance.internal.Items.cell;
import static dev.tine.conformance.internal.Items.cells;
import static dev.tine.conformance.internal.Items.firstPuts;
import static dev.tine.conformance.internal.Items.key;
import static dev.tine.conformance.internal.Items.keys;
import static dev.tine.conformance.internal.MarkableStoreConformance.assertStops;
import static dev.tine.conformance.internal.MarkableStoreConformance.newlyMarked;
import static dev.tine.conformance.internal.OrderedStoreConformance.all;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import dev.tine.conformance.internal.MarkableStoreConformance;
import dev.tine.conformance.internal.OrderedStoreConformance;
import dev.tine.conformance.internal.Sockets;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.MarkableStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * All of it runs over TLS, with passwords from secrets and the least rights that the roles need.
 */
@Tag("server")
class CassandraStoreTest {
  private static final List<Item> CELLS = cells("p", 5);

  private static SecureCassandra cassandra;
  private static CassandraStore writer;

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    cassandra = new SecureCassandra(data);
    administer(
        "CREATE ROLE writer WITH LOGIN = true AND PASSWORD = 'w'",
        "GRANT SELECT ON tine.tine_items TO writer",
        "GRANT MODIFY ON tine.tine_items TO writer",
        "GRANT SELECT ON system_views.settings TO writer",
        "CREATE ROLE reader WITH LOGIN = true AND PASSWORD = 'r'",
        "GRANT SELECT ON tine.tine_items TO reader");
    cassandra.setSecret("writer", "writer", "w");
    cassandra.setSecret("reader", "reader", "r");
    writer = cassandra.open("tine", "writer");
  }

  @AfterAll
  static void stop() {
    cassandra.close();
  }

  private static void administer(String... statements) {
    try (CqlSession admin = cassandra.asAdmin()) {
      for (String cql : statements) {
        admin.execute(SimpleStatement.newInstance(cql).setTimeout(Duration.ofMinutes(1)));
      }
    }
  }

  @Nested
  class Items extends OrderedStoreConformance {
    @Override
    protected OrderedStore newStore() {
      return (OrderedStore) newlyMarked(writer);
    }
  }

  @Nested
  class WhenTruncated extends MarkableStoreConformance {
    @Override
    protected MarkableStore store() {
      return writer;
    }

    @Override
    protected void loseItems() {
      administer("TRUNCATE tine.tine_items");
    }
  }

  @Nested
  class WithManyDeadRows {
    private final List<Item> cells = cells("p", SecureCassandra.MOST_TOMBSTONES + 31);
    private final List<Item> dead = cells.subList(0, cells.size() - 1);
    private final Item survivor = cells.get(dead.size());

    @Test
    void aLargeEraseStopsNoRangeAndNoExportOfAnyState() {
      OrderedStore erased = (OrderedStore) newlyMarked(writer);
      OrderedStore other = (OrderedStore) newlyMarked(writer);
      erased.put(firstPuts(cells));
      other.put(firstPuts(CELLS));

      erased.delete(keys(dead));

      assertThat(all(after -> erased.query(Table.STATE, "p", "0", "9", after, 1_000)))
          .containsExactly(survivor);
      assertThat(export(erased)).containsExactly(survivor);
      assertThat(export(other)).isEqualTo(CELLS);
    }

    @Test
    void rowsThatExpireLeaveNoTombstonesThatCount() throws InterruptedException {
      OrderedStore store = inNewKeyspace("brief", 4);
      store.put(firstPuts(cells));
      store.delete(keys(dead));

      try (CqlSession admin = cassandra.asAdmin()) {
        // The mark and the survivor stay.
        while (admin.execute("SELECT sk FROM brief.tine_items").all().size() > 2) {
          assertThat(export(store)).containsExactly(survivor);
          Thread.sleep(200);
        }
      }
      assertThat(export(store)).containsExactly(survivor);
    }

    @Test
    void tombstonesThatAnotherClientLeftAreNamedWithTheWayOut() {
      OrderedStore store = inNewKeyspace("littered", 864_000);
      administer(
          dead.stream()
              .map(cell -> "'" + cell.key().sort() + "'")
              .collect(
                  joining(",", "DELETE FROM littered.tine_items WHERE pk = 'p' AND sk IN (", ")")));

      assertFails(() -> export(store), "raise tombstone_failure_threshold");
    }

    private OrderedStore inNewKeyspace(String name, int gcGraceSeconds) {
      administer(
          "CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"
              .formatted(name),
          "CREATE TABLE %s.tine_items (pk text, sk text, ver bigint, item blob, PRIMARY KEY (pk, sk)) WITH gc_grace_seconds = %d"
              .formatted(name, gcGraceSeconds));
      return (OrderedStore) newlyMarked(cassandra.open(name, "admin"));
    }

    private List<Item> export(OrderedStore store) {
      return all(after -> store.scan(Table.STATE, "p", after, 1_000));
    }
  }

  @Test
  void aRoleThatMayOnlySelectMakesEveryKindOfReadAndNoWrite() {
    writer.mark("state", "shared");
    writer.guarded("state", "shared").put(firstPuts(CELLS));
    OrderedStore reader =
        cassandra.open("tine", "reader&checkDurability=false").guarded("state", "shared");

    assertThat(reader.get(keys(CELLS))).hasSameSizeAs(CELLS);
    assertThat(reader.query(Table.STATE, "p", "0", "9", null, 9).items()).isEqualTo(CELLS);
    assertThat(reader.scan(Table.STATE, "p", CELLS.get(0).key(), 4).items())
        .isEqualTo(CELLS.subList(1, 5));
    assertFails(() -> reader.put(firstPuts(cells("q", 1))), "no MODIFY permission");
  }

  @Test
  void aWrongPasswordFailsUntilTheSecretIsPutRight() throws IOException {
    cassandra.setSecret("rotated", "writer", "an old password");
    CassandraStore store = cassandra.open("tine", "rotated");
    assertFails(() -> newlyMarked(store), "password are incorrect");

    cassandra.setSecret("rotated", "writer", "w");

    assertThat(newlyMarked(store).put(firstPuts(CELLS))).isEmpty();
  }

  @Test
  void aServerWhoseCertificateIsNotTrustedIsRefused() {
    cassandra.setSecret("no-ca", "{\"username\": \"writer\", \"password\": \"w\"}");

    assertFails(() -> newlyMarked(cassandra.open("tine", "no-ca")), "certification path");
  }

  /** Every other test here shows that the certificate is taken for its address. */
  @Test
  void aCertificateForAnAddressIsRefusedForAName() {
    assertFails(
        () -> newlyMarked(cassandra.openAt("localhost", "tine", "writer")),
        "No name matching localhost");
  }

  @Test
  void aMissingOrMalformedSecretIsNamedAndNotQuoted() {
    cassandra.setSecret("bare", "hunter2");

    assertFails(() -> newlyMarked(cassandra.open("tine", "missing")), "the secret missing");
    assertThatExceptionOfType(StoreException.class)
        .isThrownBy(() -> newlyMarked(cassandra.open("tine", "bare")))
        .withMessageContaining("must be a JSON object")
        .withMessageNotContaining("hunter2")
        .withNoCause();
  }

  @Test
  void aMissingTableIsAnsweredWithTheStatementThatMakesIt() {
    assertStops(
        () -> newlyMarked(cassandra.open("other", "writer")), "CREATE TABLE \"other\".tine_items");
  }

  @Test
  void aKeyspaceThatACrashCouldSetBackIsRefused() {
    administer(
        "CREATE KEYSPACE hasty WITH durable_writes = false AND replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
        "CREATE TABLE hasty.tine_items (pk text, sk text, ver bigint, item blob, PRIMARY KEY (pk, sk))");

    assertStops(() -> newlyMarked(cassandra.open("hasty", "admin")), "durable_writes");
    assertStops(() -> newlyMarked(cassandra.open("tine", "reader")), "commitlog_sync");
  }

  @ParameterizedTest
  @CsvSource({"40, 41", "0, 10"})
  void aRowLivesAsLongAsItsLatestWriteSaysAndAtLeastTheGracePeriod(int days, int kept) {
    writer.mark("state", "expiring" + days);
    Store store = writer.guarded("state", "expiring" + days);
    ItemKey key = key("p", "s");
    long expires = Instant.now().plus(Duration.ofDays(days)).getEpochSecond();
    String ttl = "SELECT ttl(item) FROM tine.tine_items WHERE pk = 'STATE:expiring" + days + ":p'";

    try (CqlSession admin = cassandra.asAdmin()) {
      store.put(
          firstPuts(List.of(new Item(key, 1, new Attributes().with(Table.EXPIRES, expires)))));
      assertThat(Duration.ofSeconds(admin.execute(ttl).one().getInt(0)))
          .isCloseTo(Duration.ofDays(kept), Duration.ofMinutes(10));

      store.put(List.of(new Put(cell(key, 2, "1"), 1)));
      assertThat(admin.execute(ttl).one().isNull(0)).isTrue();
    }
  }

  @Test
  void aServerKilledAmidWritesKeepsEveryOneThatItAcknowledged() {
    Store store = newlyMarked(writer);
    ItemKey key = key("p", "count");
    AtomicLong acknowledged = new AtomicLong();
    CompletableFuture<Void> underWay = new CompletableFuture<>();
    CompletableFuture<Void> kill = underWay.thenRunAsync(cassandra.server::kill);

    try {
      assertFails(
          () -> {
            for (long version = 1; version < 1_000_000; version++) {
              assertThat(store.put(List.of(new Put(cell(key, version, "1"), version - 1))))
                  .isEmpty();
              if (acknowledged.incrementAndGet() == 50) {
                underWay.complete(null);
              }
            }
          },
          "Cassandra at 127.0.0.1");
      kill.join();
    } finally {
      cassandra.server.restart();
    }

    Item stored = store.get(List.of(key)).get(key);
    assertThat(stored.version()).isBetween(acknowledged.get(), acknowledged.get() + 1);
    assertThat(store.put(List.of(Put.replacing(stored, cell(key, stored.version() + 1, "1")))))
        .isEmpty();
  }

  @Test
  void theServerListensOnLoopbackAlone() throws IOException {
    Sockets.assertLoopbackOnly(cassandra.server.pid());
  }

  private static void assertFails(Runnable call, String cause) {
    assertThatExceptionOfType(StoreException.class)
        .isThrownBy(call::run)
        .withMessageContaining(cause);
  }
}
