package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.Gateway.HTTP_API;
import static dev.tine.functions.internal.Events.body;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.definition.internal.Role;
import dev.tine.definition.internal.TableActions;
import dev.tine.emulators.internal.Emulator;
import dev.tine.emulators.internal.Tables;
import dev.tine.internal.log.Tuning;
import dev.tine.internal.store.Stores;
import dev.tine.internal.store.Table;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;

/** Compares the calls that the SDK is really asked to make with those that IAM allows. */
class GrantsTest {
  private final Set<String> calls = ConcurrentHashMap.newKeySet();

  private final class Recorder implements ExecutionInterceptor {
    @Override
    public void beforeExecution(Context.BeforeExecution call, ExecutionAttributes attributes) {
      Set<String> tables =
          call.request() instanceof BatchGetItemRequest batch
              ? batch.requestItems().keySet()
              : Set.of(call.request().getValueForField("TableName", String.class).orElseThrow());
      String action = attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME);
      tables.forEach(table -> calls.add(action + " on " + table));
    }
  }

  @Test
  void eachFunctionIsGrantedTheCallsThatItMakesAndNoOthers() {
    try (Emulator dynamoDb = Emulator.dynamoDb();
        DynamoDbClient client = Functions.clientOf(dynamoDb, new Recorder())) {
      Tables tables = Tables.create(dynamoDb.endpoint(), "shop");
      Stores stores = Functions.on(client, tables);
      Functions functions = new Functions(stores);

      List.of("kinesis", "sqs", "sqs-fifo").forEach(name -> functions.ingest(Events.text(name)));
      body(200, functions.ingest(HTTP_API.post("/streams/sentences", "!throw\n!throw\na", "key")));
      // A checkpoint writes the cells of these keys.
      for (int i = 0; i < Tuning.SHIPPED.checkpointEntries(); i++) {
        body(200, functions.ingest(HTTP_API.post("/streams/sentences", "a", "key" + i)));
      }
      Set<String> byIngest = takeCalls();

      List<String> ids = readEverything(new Functions(stores));
      assertThat(takeCalls()).isEqualTo(granted(Role.QUERY, tables));

      body(200, functions.ingest(HTTP_API.post("/dead-letters/replay", selection(ids.get(0)))));
      body(200, functions.ingest(HTTP_API.post("/dead-letters/discard", selection(ids.get(1)))));
      byIngest.addAll(takeCalls());

      Functions meter = Meter.functions(1, stores);
      Meter.use(meter, "acme", 100);
      for (String target :
          List.of(
              "/cancel?ref=" + Meter.anyRef(meter, "acme"),
              "/rebuild/charged",
              "/close?before=" + Meter.FEBRUARY,
              "/erase?subject=acme")) {
        assertThat(body(200, meter.ingest(HTTP_API.post(target, ""))).path("done").asBoolean(true))
            .isTrue();
      }
      byIngest.addAll(takeCalls());
      assertThat(byIngest).noneMatch(call -> call.startsWith("Scan"));
      byIngest.addAll(callsOfTheUpgrade(tables));
      assertThat(byIngest).isEqualTo(granted(Role.INGEST, tables));
    }
  }

  private static List<String> callsOfTheUpgrade(Tables tables) {
    return List.of(
        "Scan on " + tables.state(),
        "Scan on " + tables.receipts(),
        "Query on " + tables.receipts(),
        "DeleteItem on " + tables.receipts());
  }

  /** Returns the ids of the dead letters. */
  private static List<String> readEverything(Functions functions) {
    List<String> ids =
        body(200, functions.query(HTTP_API.get("/dead-letters"))).findValuesAsText("id");
    for (String target :
        List.of(
            "/drpc/words/sqs",
            "/state/counts?key=sqs",
            "/state/counts/cells?key=sqs",
            "/state/counts/export",
            "/state/spent/range?prefix=acme",
            "/status",
            "/topology",
            "/dead-letters/" + ids.get(0))) {
      body(200, functions.query(HTTP_API.get(target)));
    }
    return ids;
  }

  private static String selection(String id) {
    return "{\"ids\":[\"" + id + "\"]}";
  }

  private Set<String> takeCalls() {
    Set<String> taken = new TreeSet<>(calls);
    calls.clear();
    return taken;
  }

  private static Set<String> granted(Role role, Tables tables) {
    Set<String> granted = new TreeSet<>();
    for (Table table : Table.values()) {
      TableActions.granted(role, table)
          .forEach(action -> granted.add(action + " on " + tables.name(table)));
    }
    return granted;
  }
}
