package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.Gateway.HTTP_API;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.Aggregators;
import dev.tine.Change;
import dev.tine.Decoders;
import dev.tine.RetryableException;
import dev.tine.Topology;
import dev.tine.Windows;
import dev.tine.internal.Host;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The handler on DynamoDB Streams' events, and on a scripted table with several shards. */
class TableSourceTest implements Host {
  private static final String TABLE = "arn:aws:dynamodb:eu-west-1:1:table/orders";
  private static final String STREAM = TABLE + "/stream/2026-02-01T00:00:00.000";
  private static final String NOTES = "arn:aws:dynamodb:eu-west-1:1:table/notes/stream/1";
  private static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");

  record Order(String id, long cents) {}

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<String> seen = new ArrayList<>();
  private final Map<String, List<ObjectNode>> shards = new TreeMap<>();
  private final List<String> items = new ArrayList<>();
  private final List<String> read = new ArrayList<>();
  private long now = MARCH.plusSeconds(3_600).toEpochMilli();
  private int sequence = 100;
  private String latestStream = STREAM;
  private boolean scanFails;

  final Functions functions =
      new Functions(topology(), STREAM + "=orders," + NOTES + "=notes", this, this::answer);

  private Topology topology() {
    Topology topology = new Topology("tables");
    topology
        .newStream("notes", Decoders.withMetadata(Decoders.text()))
        .peek(n -> seen.add(n.value()));
    topology
        .newStream("orders", Decoders.changes(Order.class))
        .peek(change -> seen.add(change.kind().name()))
        .each(Change::sides)
        .peek(
            side -> {
              if (side.item().id().equals("later")) {
                throw new RetryableException("Not yet.");
              }
            })
        .groupBy(side -> "acme")
        .window(Windows.months(ZoneOffset.UTC), side -> MARCH.minusSeconds(1))
        .persistentAggregate("cents", Aggregators.sum(side -> side.sign() * side.item().cents()))
        .acceptLate()
        .emitOnClose("invoice");
    return topology;
  }

  @Test
  void anItemIsPlainJsonWithExactNumbersHoweverItIsSpelt() {
    String item =
        """
        {"z":{"NULL":true},"id":{"S":"Zoë \\"1\\"\\n"},"big":{"N":"1.2345678901234567890123456789012345678E+39"},
         "set":{"NS":["2.50","1E-7"]},"tags":{"SS":["b","a"]},"bytes":{"B":"AAE="},
         "map":{"M":{"y":{"BOOL":false},"x":{"L":[{"N":"-0"},{"S":""},{"BS":["AQ=="]}]}}}}\
        """;
    deliver(change("a", "INSERT", null, item).put("eventSourceARN", NOTES));
    assertThat(seen)
        .containsExactly(
            "{\"big\":1234567890123456789012345678901234567800,\"bytes\":\"AAE=\","
                + "\"id\":\"Zoë \\\"1\\\"\\n\",\"map\":{\"x\":[0,\"\",[\"AQ==\"]],\"y\":false},"
                + "\"set\":[0.0000001,2.5],\"tags\":[\"a\",\"b\"],\"z\":null}");
  }

  @Test
  void withoutChangesAnUpdateIsADeadLetterThatSaysSo() {
    deliver(
        insert("a", "1", 5).put("eventSourceARN", NOTES),
        change("a", "MODIFY", order("1", 5), order("1", 6)).put("eventSourceARN", NOTES));
    assertThat(seen).hasSize(1);
    assertThat(get("/dead-letters").findValuesAsText("cause"))
        .singleElement()
        .asString()
        .contains("An item was updated", "Decoders.changes");
  }

  @Test
  void eachChangeCountsOnceThoughShardsHaveLowerNumbersThanOthersBeforeThem() {
    ObjectNode low = insert("a", "1", 1);
    ObjectNode high = insert("b", "2", 10);
    ObjectNode update = change("b", "MODIFY", order("2", 10), order("2", 20));
    deliver(high);
    deliver(low);
    deliver(high, update);
    deliver(low);
    assertThat(close()).isEqualTo("21");
    assertThat(get("/status").at("/sources/0/source").asText()).isEqualTo(TABLE);
  }

  @Test
  void aDeletionByTtlIsToldFromAnother() {
    ObjectNode expiry = change("a", "REMOVE", order("1", 1), null);
    expiry
        .putObject("userIdentity")
        .put("type", "Service")
        .put("principalId", "dynamodb.amazonaws.com");
    deliver(expiry, change("a", "REMOVE", order("2", 1), null));
    assertThat(seen).containsExactly("LOAD", "EXPIRE", "LOAD", "DELETE");
  }

  @Test
  void aLookupGetsEachItemWithNoEarlierFormAsALoad() {
    Topology topology = new Topology("lookup");
    topology
        .newStream("orders", Decoders.changesForLookup(Decoders.json(Order.class)))
        .peek(change -> seen.add(change.kind().name()));
    Functions own = new Functions(topology, STREAM + "=orders", this, this::answer);
    String unreadable = "{\"id\":{\"S\":\"2\"}}";
    ObjectNode event = Events.JSON.createObjectNode();
    event
        .putArray("Records")
        .add(insert("a", "1", 1))
        .add(change("a", "REMOVE", order("1", 1), null))
        .add(insert("a", "1", 2))
        .add(change("a", "MODIFY", order("1", 2), order("1", 3)));
    own.ingest(event);
    event.putArray("Records").add(change("a", "INSERT", null, unreadable));
    own.ingest(event);
    event.putArray("Records").add(change("a", "MODIFY", unreadable, order("2", 1)));
    own.ingest(event);

    assertThat(seen).containsExactly("LOAD", "DELETE", "LOAD", "UPDATE", "LOAD");
  }

  @Test
  void aViewThatLacksAnImageIsRefused() {
    ObjectNode insert = insert("a", "1", 1);
    insert.withObjectProperty("dynamodb").put("StreamViewType", "NEW_IMAGE");
    assertThatThrownBy(() -> deliver(insert))
        .hasMessageContainingAll("NEW_IMAGE, which lacks an image", "NEW_AND_OLD_IMAGES");
    assertThatThrownBy(() -> deliver(change("a", "MODIFY", null, order("1", 1))))
        .hasMessageContaining("has no OldImage");
    assertThatThrownBy(
            () ->
                deliver(
                    insert("a", "1", 1)
                        .set(
                            "dynamodb",
                            Events.parse("{\"Keys\":{\"id\":{\"N\":\"1E999999999\"}}}"))))
        .hasMessageContaining("is not a number");
    assertThat(seen).isEmpty();
  }

  @Test
  void aChangeThatIsNotCommittedIsNotAcknowledged() {
    assertThatThrownBy(() -> deliver(insert("a", "later", 1)))
        .hasMessageContaining("None of the batch");
    assertThat(get("/status").at("/held/0/source").asText()).isEqualTo(TABLE);
  }

  @Test
  void aCloseIsRefusedWhileAChangeWaitsInAnyShardBehindEmptyPages() {
    ObjectNode parent = insert("a", "1", 1);
    ObjectNode child = insert("a-child", "2", 10);
    ObjectNode counted = insert("b", "3", 100);
    ObjectNode behind = insert("b", "4", 1000);
    deliver(counted);
    assertThat(close()).contains(TABLE + " a since", "a-child since", "b since");
    deliver(parent);
    deliver(child);
    assertThat(close()).contains("b since").doesNotContain("a since", "a-child");
    deliver(behind);
    assertThat(close()).isEqualTo("1111");
  }

  @Test
  void theStatusNamesAShardThatIsBehindAndNoTableThatIsIdle() {
    deliver(insert("a", "1", 1));
    ObjectNode waits = insert("b", "2", 10);
    assertThat(get("/status").findValues("behind")).hasSize(2).allMatch(JsonNode::isEmpty);
    now += 60_000;
    assertThat(get("/status").at("/tables/0/behind"))
        .extracting(JsonNode::asText)
        .containsExactly("Changes have waited in " + TABLE + " b since 2026-03-01T01:00:00Z.");
    deliver(waits);
    now += 60_000;
    assertThat(get("/status").findValues("behind")).allMatch(JsonNode::isEmpty);
  }

  @Test
  void aCloseReadsABusyShardFromItsLastCountedChangeAndLeavesItsParent() {
    deliver(insert("a", "0", 1));
    for (int i = 1; i < 20; i++) {
      deliver(insert("a-child", "" + i, 1));
    }
    assertThat(close()).isEqualTo("20");
    assertThat(read).containsOnly("a-child:18");
  }

  @Test
  void aLoadThatIsCutShortHoldsACloseAndGoesOnFromItsCursor() {
    items.addAll(List.of(order("1", 1), order("2", 10), order("3", 100)));
    assertThat(Events.body(200, load()).path("done").asBoolean()).isFalse();
    scanFails = true;
    assertThat(Events.body(503, load()).toString()).contains("cannot be read");
    assertThat(close()).contains("tine load orders");
    scanFails = false;
    assertThat(Events.body(200, load()).toString())
        .isEqualTo(
            "{\"applied\":1,\"duplicates\":0,\"dropped\":0,\"deadLetters\":0,\"items\":3,\"done\":true}");
    assertThat(close()).isEqualTo("111");
  }

  @Test
  void aStreamThatHasBeenReplacedRefusesALoadAndAClose() {
    latestStream = TABLE + "/stream/other";
    assertThat(Events.body(409, load()).toString()).contains("has a new stream");
    assertThat(close()).contains("has a new stream");
  }

  private JsonNode load() {
    return functions.ingest(HTTP_API.post("/load/orders", ""));
  }

  /** The invoice, or else why the close is refused. */
  private String close() {
    String query = "/close?before=" + MARCH;
    for (String target = query; ; ) {
      JsonNode reply =
          Events.parse(functions.ingest(HTTP_API.post(target, "")).get("body").asText());
      if (reply.has("detail")) {
        return reply.get("detail").asText();
      }
      if (reply.required("done").asBoolean()) {
        return get("/outbox").at("/items/0/value").asText();
      }
      target = query + "&operation=" + reply.path("operation").asText();
    }
  }

  private JsonNode get(String target) {
    return Events.body(200, functions.query(HTTP_API.get(target)));
  }

  private void deliver(JsonNode... changes) {
    ObjectNode event = Events.JSON.createObjectNode();
    event.putArray("Records").addAll(List.of(changes));
    assertThat(functions.ingest(event).required("batchItemFailures")).isEmpty();
  }

  private static String order(String id, long cents) {
    return "{\"id\":{\"S\":\"%s\"},\"cents\":{\"N\":\"%d\"}}".formatted(id, cents);
  }

  private ObjectNode insert(String shard, String id, long cents) {
    return change(shard, "INSERT", null, order(id, cents));
  }

  private ObjectNode change(String shard, String name, String before, String after) {
    ObjectNode change =
        Events.JSON
            .createObjectNode()
            .put("eventID", Long.toHexString(random.nextLong()))
            .put("eventName", name)
            .put("eventSource", "aws:dynamodb")
            .put("eventSourceARN", STREAM);
    ObjectNode body =
        change
            .putObject("dynamodb")
            .put("ApproximateCreationDateTime", now / 1000)
            .put("SequenceNumber", Integer.toString(++sequence));
    body.putObject("Keys").set("id", Events.parse(after == null ? before : after).get("id"));
    body.set("OldImage", before == null ? null : Events.parse(before));
    body.set("NewImage", after == null ? null : Events.parse(after));
    shards.computeIfAbsent(shard, id -> new ArrayList<>()).add(change);
    return change;
  }

  private synchronized JsonNode answer(String arn, String action, Map<String, ?> map)
      throws IOException {
    JsonNode request = Events.parse(Events.JSON.writeValueAsString(map));
    ObjectNode reply = Events.JSON.createObjectNode();
    switch (action) {
      case "DescribeTable" -> {
        ObjectNode table = reply.putObject("Table");
        table.put("LatestStreamArn", arn.equals(TABLE) ? latestStream : NOTES);
        table.putArray("KeySchema").addObject().put("AttributeName", "id");
        table
            .putObject("StreamSpecification")
            .put("StreamEnabled", true)
            .put("StreamViewType", "NEW_AND_OLD_IMAGES");
      }
      case "DescribeStream" -> {
        ArrayNode listed = reply.putObject("StreamDescription").putArray("Shards");
        for (String id : arn.equals(STREAM) ? shards.keySet() : List.<String>of()) {
          listed
              .addObject()
              .put("ShardId", id)
              .put("ParentShardId", id.equals("a-child") ? "a" : null);
        }
      }
      case "GetShardIterator" -> reply.put("ShardIterator", iterator(request));
      case "GetRecords" -> page(request.get("ShardIterator").asText(), reply);
      default -> scan(request, reply);
    }
    return reply;
  }

  /** From the start, four empty pages come before the first change. */
  private String iterator(JsonNode request) throws IOException {
    String shard = request.get("ShardId").asText();
    if (!request.has("SequenceNumber")) {
      return shard + ":-4";
    }
    int index =
        shards.get(shard).stream()
            .map(change -> change.at("/dynamodb/SequenceNumber"))
            .toList()
            .indexOf(request.get("SequenceNumber"));
    if (index < 0) {
      throw new IOException("ValidationException");
    }
    return shard + ":" + index;
  }

  private void page(String iterator, ObjectNode reply) {
    String shard = iterator.substring(0, iterator.indexOf(':'));
    int index = Integer.parseInt(iterator.substring(shard.length() + 1));
    List<ObjectNode> changes = shards.get(shard);
    if (index >= 0 && index < changes.size()) {
      read.add(iterator);
      reply.putArray("Records").add(changes.get(index));
    }
    if (index < changes.size() || !shards.containsKey(shard + "-child")) {
      reply.put("NextShardIterator", shard + ":" + Math.min(index + 1, changes.size()));
    }
  }

  private void scan(JsonNode request, ObjectNode reply) throws IOException {
    assertThat(request.path("ConsistentRead").asBoolean()).isTrue();
    if (scanFails) {
      throw new IOException("Throttled.");
    }
    int from = request.at("/ExclusiveStartKey/id/S").asInt();
    items.stream().skip(from).limit(2).map(Events::parse).forEach(reply.putArray("Items")::add);
    if (from + 2 < items.size()) {
      reply.putObject("LastEvaluatedKey").putObject("id").put("S", "" + (from + 2));
    }
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public void sleep(long millis) {
    now += millis;
  }

  @Override
  public long random() {
    return random.nextLong();
  }
}
