package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.body;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Topology;
import dev.tine.emulators.internal.Emulator;
import dev.tine.emulators.internal.Tables;
import dev.tine.functions.internal.Events.Gateway;
import dev.tine.internal.Host;
import dev.tine.internal.Limits;
import dev.tine.internal.http.QueryReplies;
import dev.tine.internal.ingest.Deploy;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Stores;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** The largest input that Lambda delivers, in a JVM of its own. */
@Tag("small-heap")
class SmallHeapTest {
  private static final int LAMBDA_EVENT_BYTES = 6 << 20;

  @BeforeAll
  static void theHeapIsSmall() {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(256L << 20);
  }

  @Test
  void tenThousandRecordsWithTwentyThousandKeysCommitToDynamoDb() {
    List<String> texts =
        IntStream.range(0, 10_000)
            .mapToObj(i -> "left%05d right%05d ".formatted(i, i).repeat(3).strip())
            .toList();
    String event = Events.kinesis("shardId-000000000001", 1, texts).toString();
    assertThat(event.length()).isBetween(6_000_000, LAMBDA_EVENT_BYTES);

    try (Emulator dynamoDb = Emulator.dynamoDb();
        DynamoDbClient client = Functions.clientOf(dynamoDb)) {
      Tables tables = Tables.create(dynamoDb.endpoint(), "shop");
      Functions functions = new Functions(Functions.on(client, tables));

      assertThat(functions.ingest(event).get("batchItemFailures")).isEmpty();

      assertThat(functions.logLines().get(0).get("Records").asInt()).isEqualTo(10_000);
      assertThat(functions.total("left00000 right05000 right09999")).isEqualTo(9);
    }
  }

  /**
   * The heap is half of what a function of 512 MB has, and here it holds the files' store as well.
   */
  @Test
  void aStateInRunsHoldsAMillionCountersAndAColdReaderFindsThem() {
    Topology topology = new Topology("large");
    topology
        .newStream("in", Decoders.text())
        .each(
            first ->
                IntStream.range(0, 40_000)
                    .mapToObj(i -> "customer-" + (Integer.parseInt(first) + i))
                    .toList())
        .groupBy(key -> key)
        .persistentAggregate("counts", Aggregators.count());
    Plan plan = Plan.of(topology);
    Stores stores = Functions.inMemory();
    Ingestor ingestor = new Ingestor(plan, stores, Host.system(), Deploy.of("test"));

    for (int batch = 0; batch < 30; batch++) {
      Message message =
          new Message(
              new Identity.InLog("stream", "shard", "" + batch, 0),
              0,
              Bytes.of("" + batch % 25 * 40_000));
      assertThat(
              ingestor
                  .ingest("in", List.of(message), System.currentTimeMillis() + 900_000)
                  .applied())
          .isEqualTo(1);
    }

    assertThat(
            new QueryReplies(new Queries(plan, stores, Host.system()))
                .keys("counts", List.of("customer-0", "customer-999999", "customer-1000000")))
        .isEqualTo("{\"customer-0\":2,\"customer-999999\":1,\"customer-1000000\":null}");
  }

  @Test
  void aBodyAtBothOfItsLimitsCommits() {
    int width = Limits.BODY_BYTES / Limits.RECORDS_PER_REQUEST;
    String word = "w".repeat(width - 1);
    String lines = (word + "\n").repeat(Limits.RECORDS_PER_REQUEST);
    String full = lines + " ".repeat(Limits.BODY_BYTES - lines.length());
    Functions functions = new Functions(Functions.inMemory());

    body(200, functions.ingest(Gateway.REST_API.post("/streams/sentences", full, "key")));

    assertThat(functions.total(word)).isEqualTo(Limits.RECORDS_PER_REQUEST);
  }

  @Test
  void aRequestPastALimitIsRefusedBeforeTheStoreIsAsked() {
    Functions functions = new Functions(new FailingStore(contents -> true).stores());
    String tooLong = "a".repeat(Limits.BODY_BYTES + 1);
    String tooManyLines = "a\n".repeat(Limits.BODY_BYTES / 2);
    String tooManyKeys = "key=a&".repeat(Limits.KEYS_PER_QUERY + 1);

    body(413, functions.ingest(Gateway.REST_API.post("/streams/sentences", tooLong)));
    body(413, functions.ingest(Gateway.REST_API.post("/streams/sentences", tooManyLines)));
    body(413, functions.query(Gateway.REST_API.post("/drpc/words", tooLong)));
    body(413, functions.query(Gateway.HTTP_API.get("/state/counts?" + tooManyKeys)));
  }

  @Test
  void aLinePastTheSizeOfARecordIsADeadLetter() {
    Functions functions = new Functions(Functions.inMemory());
    String text = "a ".repeat(Limits.RECORD_BYTES) + "\nb";

    assertThat(
            body(200, functions.ingest(Gateway.HTTP_API.post("/streams/sentences", text)))
                .toString())
        .contains(
            "\"applied\":1,\"duplicates\":0,\"dropped\":0,\"deadLetters\":1,",
            "the limit is " + Limits.RECORD_BYTES);
  }
}
