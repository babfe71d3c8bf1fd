package dev.tine.dynamodb.internal;

import static dev.tine.conformance.internal.Items.cell;
import static dev.tine.conformance.internal.Items.cells;
import static dev.tine.conformance.internal.Items.firstPuts;
import static dev.tine.conformance.internal.Items.key;
import static dev.tine.conformance.internal.Items.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.conformance.internal.Items;
import dev.tine.dynamodb.internal.FaultyProxy.Fault;
import dev.tine.emulators.internal.Tables;
import dev.tine.internal.TineException;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Patience;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Table;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

@Timeout(120)
class DynamoDbStoreTest {
  @AutoClose static final DynamoDbServer SERVER = new DynamoDbServer();

  private final Tables tables = SERVER.newTables();
  private final DoubleAdder read = new DoubleAdder();
  private final DoubleAdder written = new DoubleAdder();
  private final AtomicInteger waits = new AtomicInteger();
  private final Patience counting = () -> waits.incrementAndGet() > 0;
  @AutoClose private FaultyProxy proxy;
  @AutoClose private DynamoDbClient client;
  private OrderedStore store;

  @BeforeEach
  void connectThroughTheProxy() throws IOException {
    proxy = new FaultyProxy(SERVER.endpoint());
    client = DynamoDbServer.client(proxy.endpoint());
    store = withPatience(Duration.ofMinutes(1));
  }

  @Test
  void everyReadAsksToBeConsistentEvenForKeysThatWereLeftUnprocessed() {
    List<Boolean> consistent = Collections.synchronizedList(new ArrayList<>());
    proxy.plan =
        (action, request) -> {
          consistent.add(request.findPath("ConsistentRead").asBoolean());
          return consistent.size() == 1 ? Fault.UNPROCESSED_KEYS : Fault.NONE;
        };

    store.get(keys(cells("p", 2)));
    store.query(Table.STATE, "p", "a", "z", null, 1);
    store.scan(Table.STATE, "p", null, 1);

    assertThat(consistent).containsExactly(true, true, true, true);
  }

  @Test
  void unprocessedKeysAreAskedForAgain() {
    List<Item> cells = cells("p", 40);
    store.put(firstPuts(cells));
    failFirst(5, Fault.UNPROCESSED_KEYS);

    assertThat(store.get(keys(cells)).values()).containsExactlyInAnyOrderElementsOf(cells);
  }

  @ParameterizedTest
  @EnumSource(names = {"UNPROCESSED_KEYS", "THROTTLED", "ERROR_BEFORE_IT_LANDS", "REPLY_DROPPED"})
  void aKeyThatIsNeverReadIsAFailureAndNotAnAbsentItem(Fault fault) {
    proxy.plan = (action, request) -> fault;

    assertThatThrownBy(() -> withPatience(Duration.ofMillis(100)).get(keys(cells("p", 3))))
        .isInstanceOf(StoreException.class);
  }

  @Test
  void throttlingIsOutlasted() {
    failFirst(ClientSettings.ATTEMPTS + 1, Fault.THROTTLED);

    assertThat(store.put(firstPuts(cells("p", 1)))).isEmpty();
  }

  @Test
  void theCallerIsAskedAfterEveryThrottleBecauseTheClientHidesNone() {
    failFirst(4, Fault.THROTTLED);

    assertThat(store.with(counting).put(firstPuts(cells("p", 1)))).isEmpty();

    assertThat(waits).hasValue(4);
  }

  @Test
  void aCallerWithNoTimeLeftHearsOfThrottlingAfterOneRequest() {
    failFirst(1, Fault.THROTTLED);

    assertThatThrownBy(() -> store.with(() -> false).put(firstPuts(cells("p", 1))))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("DynamoDB keeps throttling requests");
  }

  @Test
  void aCallersPatienceReplacesTheStoresOwn() {
    failFirst(2, Fault.THROTTLED);

    assertThat(withPatience(Duration.ZERO).with(counting).put(firstPuts(cells("p", 1)))).isEmpty();
  }

  @Test
  void aCallerMayUseTheStoreWhileEveryWorkerWaitsAndWhatItThrowsEndsTheCall() {
    proxy.plan = (action, request) -> action.equals("PutItem") ? Fault.THROTTLED : Fault.NONE;
    Patience lost =
        () -> {
          throw new IllegalStateException("Read " + store.get(keys(cells("q", 101))).size());
        };

    assertThatThrownBy(() -> store.with(lost).put(firstPuts(cells("p", 40)))).hasMessage("Read 0");
  }

  @Test
  void aReadThatIsPartlyUnprocessedWaitsBeforeItAsksAgain() {
    failFirst(3, Fault.UNPROCESSED_KEYS);

    store.with(counting).get(keys(cells("p", 40)));

    assertThat(waits).hasValue(3);
  }

  @Test
  void aReadWhoseReplyWasMerelyFullGoesOnAtOnce() {
    Attributes value = new Attributes().with("val", new Bytes(Items.noise(190_000)));
    List<Item> large =
        IntStream.range(0, 6).mapToObj(i -> new Item(key("p", "s" + i), 1, value)).toList();
    store.put(firstPuts(large));
    failFirst(1, Fault.UNPROCESSED_KEYS);

    assertThat(store.with(counting).get(keys(large))).hasSize(6);

    assertThat(proxy.caused).contains(Fault.UNPROCESSED_KEYS);
    assertThat(waits).hasValue(0);
  }

  @ParameterizedTest
  @EnumSource(names = {"ERROR_BEFORE_IT_LANDS", "REPLY_DROPPED"})
  void theClientItselfOutlastsAFewErrorsOfOtherKinds(Fault fault) {
    failFirst(ClientSettings.ATTEMPTS - 1, fault);

    assertThat(store.with(() -> false).get(keys(cells("p", 1)))).isEmpty();
  }

  @Test
  void aConnectionOutlastsTheFiveIdleSecondsThatTheJdkWouldAllow() throws InterruptedException {
    store.get(keys(cells("p", 1)));
    Thread.sleep(5_200);
    store.get(keys(cells("p", 1)));

    assertThat(proxy.clientPorts).hasSize(1);
  }

  @Test
  void idleConnectionsThatTheServerHasClosedFailNoRequest() throws IOException {
    meetInGroupsOf(DynamoDbStore.PARALLELISM);
    store.put(firstPuts(cells("p", DynamoDbStore.PARALLELISM)));
    proxy.plan = (action, request) -> Fault.NONE;
    proxy.dropConnections();

    assertThat(store.get(keys(cells("p", 1)))).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"REPLY_DROPPED", "ERROR_AFTER_IT_LANDS"})
  void aPutWhoseReplyIsLostLandsOnceAndIsReportedAsRefused(Fault fault) {
    Item cell = cell(key("p", "s"), 1, "1");
    List<Put> put = firstPuts(List.of(cell));
    failFirst(1, fault);

    assertThat(store.put(put)).isEqualTo(put);
    assertThat(store.get(List.of(cell.key()))).containsEntry(cell.key(), cell);
  }

  @Test
  void putsGoOutTogetherOverConnectionsThatAreKeptFromCallToCall() {
    meetInGroupsOf(DynamoDbStore.PARALLELISM);

    for (int call = 0; call < 5; call++) {
      assertThat(store.put(firstPuts(cells("p" + call, DynamoDbStore.PARALLELISM)))).isEmpty();
    }

    // On a slow machine requests time out and are sent again: allow one such loss.
    assertThat(proxy.clientPorts).hasSizeLessThanOrEqualTo(2 * DynamoDbStore.PARALLELISM);
  }

  @Test
  void consumedCapacityIsReported() {
    List<Item> cells = cells("p", 3);

    store.put(firstPuts(cells));
    store.put(firstPuts(cells.subList(0, 1)));
    store.get(keys(cells));
    store.query(Table.STATE, "p", "0", "9", null, 9);
    store.delete(keys(cells.subList(0, 2)));

    assertThat(written.sum()).isEqualTo(3 + 1 + 2);
    assertThat(read.sum()).isEqualTo(3 + 1);
  }

  @Test
  void aMissingTableIsNamed() {
    OrderedStore misconfigured = new DynamoDbStore(client, "no-such-table", tables.receipts());

    assertThatThrownBy(() -> misconfigured.put(firstPuts(cells("p", 50))))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("no-such-table");
  }

  @Test
  void anItemThatSomethingElseWroteIsRefusedByItsKey() {
    Map<String, AttributeValue> item = new HashMap<>(AttributeValues.of(key("foreign", "s")));
    item.put(Table.VERSION, AttributeValue.fromBool(true));
    client.putItem(put -> put.tableName(tables.state()).item(item));

    assertThatThrownBy(() -> store.get(List.of(key("foreign", "s"))))
        .isInstanceOf(TineException.class)
        .hasMessageContaining("'foreign'");
  }

  private void meetInGroupsOf(int requests) {
    Phaser together = new Phaser(requests);
    proxy.plan =
        (action, request) -> {
          together.arriveAndAwaitAdvance();
          return Fault.NONE;
        };
  }

  private void failFirst(int requests, Fault fault) {
    AtomicInteger left = new AtomicInteger(requests);
    proxy.plan = (action, request) -> left.getAndDecrement() > 0 ? fault : Fault.NONE;
  }

  private OrderedStore withPatience(Duration patience) {
    return new DynamoDbStore(
        client,
        new DynamoDbStore.Options(
            tables.state(), tables.receipts(), patience, read::add, written::add));
  }
}
