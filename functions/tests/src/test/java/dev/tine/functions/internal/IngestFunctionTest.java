package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.body;
import static dev.tine.functions.internal.Events.kinesis;
import static dev.tine.functions.internal.Events.parse;
import static dev.tine.functions.internal.Events.queue;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.definition.internal.KeepActive;
import dev.tine.definition.internal.Variables;
import dev.tine.dynamodb.internal.ClientSettings;
import dev.tine.functions.internal.Events.Gateway;
import dev.tine.internal.Limits;
import dev.tine.internal.http.QueryReplies;
import dev.tine.internal.read.Queries;
import dev.tine.lambda.internal.Settings;
import io.quarkus.test.common.ResourceArg;
import io.quarkus.test.common.WithTestResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClientBuilder;

@QuarkusTest
@WithTestResource(
    value = RuntimeApi.class,
    initArgs = @ResourceArg(name = "handler", value = "ingest"))
class IngestFunctionTest {
  private static final JsonNode ALL_DONE = parse("{\"batchItemFailures\":[]}");

  RuntimeApi lambda;
  @Inject Queries queries;
  @Inject Settings settings;
  @Inject DynamoDbClientBuilder configured;

  @ParameterizedTest
  @ValueSource(strings = {"kinesis", "sqs", "sqs-fifo"})
  void aSourcesEventCountsOnceHoweverOftenItComes(String sample) {
    long before = total("café");

    assertThat(lambda.invoke(Events.text(sample))).isEqualTo(ALL_DONE);
    assertThat(lambda.invoke(Events.text(sample))).isEqualTo(ALL_DONE);

    assertThat(total(sample)).isEqualTo(2);
    assertThat(total("café")).isEqualTo(before + 1);
  }

  @Test
  void aLargeBatchIsCommittedAsAFileInTheBucket() {
    String sentence =
        new Random(1).longs(2_000).mapToObj(Long::toString).collect(joining(" ", "filed ", ""));

    body(200, lambda.invoke(Gateway.HTTP_API.post("/streams/sentences", sentence)));

    assertThat(Path.of(URI.create(settings.require(Variables.BUCKET))).resolve("shop"))
        .isDirectoryRecursivelyContaining(Files::isRegularFile);
    assertThat(total("filed")).isOne();
  }

  @Test
  void aShardsBatchesCountOnceHoweverTheyAreCut() {
    lambda.invoke(kinesis("shardId-000000000001", 1, Collections.nCopies(10, "recut")));
    lambda.invoke(kinesis("shardId-000000000001", 1, Collections.nCopies(5, "recut")));
    lambda.invoke(kinesis("shardId-000000000001", 4, Collections.nCopies(12, "recut")));

    assertThat(total("recut")).isEqualTo(15);
  }

  @Test
  void anAggregateCountsOnceWhetherOrNotLambdaHasUnpackedIt() {
    ObjectNode packed = kinesis("shardId-000000000002", 1, List.of(""));
    // The records "kpl", "kpl" and "kpl" under the partition key "p".
    packed
        .withObject("/Records/0/kinesis")
        .put("data", "84mawgoBcBoHCAAaA2twbBoHCAAaA2twbBoHCAAaA2twbPOmgktm5Yb6sVOgPWXnYxw=");
    ObjectNode unpacked = kinesis("shardId-000000000002", 1, List.of("kpl"));
    JsonNode record = unpacked.at("/Records/0");
    unpacked.withArrayProperty("Records").add(record).add(record);

    assertThat(lambda.invoke(packed)).isEqualTo(ALL_DONE);
    assertThat(total("kpl")).isEqualTo(3);
    assertThat(lambda.invoke(unpacked)).isEqualTo(ALL_DONE);
    assertThat(total("kpl")).isEqualTo(3);
  }

  @Test
  void aShardsRecordsOutOfOrderAreAnErrorAndNotDuplicates() {
    ObjectNode event = kinesis("shardId-000000000003", 1, List.of("disorder", "disorder"));
    event.withArrayProperty("Records").add(event.withArrayProperty("Records").remove(0));

    assertThat(lambda.error(event)).contains("must be in order");
    assertThat(total("disorder")).isZero();
  }

  @Test
  void aSourceFeedsTheStreamThatItIsBoundTo() {
    ObjectNode event =
        queue("sqs", "sale", List.of("{\"customer\":\"acme\",\"item\":\"tea\",\"price\":0.1}"));
    ObjectNode record = event.withObject("/Records/0");

    record.put("eventSourceARN", "arn:aws:sqs:us-east-1:000000000000:stray");
    assertThat(lambda.error(event)).contains(":stray=STREAM");

    record.put("eventSourceARN", "arn:aws:sqs:us-east-1:000000000000:till");
    assertThat(lambda.invoke(event)).isEqualTo(ALL_DONE);
    assertThat(new QueryReplies(queries).keys("spent", List.of("[\"acme\",\"tea\"]")))
        .endsWith(":\"0.1\"}");
  }

  @ParameterizedTest
  @EnumSource
  void aRequestWithAKeyAppliesOnceAndTheKeyFitsNoOtherBody(Gateway gateway) {
    String text = "\uFEFF%1$s %1$s\r\n\r\n%1$s\r\n".formatted(gateway);
    ObjectNode request = gateway.post("/streams/sentences", text, gateway.name());

    JsonNode first = body(200, lambda.invoke(request));
    JsonNode again = body(200, lambda.invoke(request));

    assertThat(first.get("applied").asInt()).isEqualTo(2);
    assertThat(first.get("txid").asInt()).isPositive();
    assertThat(again)
        .hasToString(
            "{\"txid\":null,\"applied\":0,\"duplicates\":2,\"dropped\":0,\"deadLetters\":0}");
    for (String other : List.of("another body", "")) {
      body(422, lambda.invoke(gateway.post("/streams/sentences", other, gateway.name())));
    }
    assertThat(total(gateway.name())).isEqualTo(3);
  }

  @Test
  void aRequestWithoutAKeyAppliesEachTime() {
    ObjectNode request = Gateway.HTTP_API.post("/streams/sentences", "anonymous");

    body(200, lambda.invoke(request));
    body(200, lambda.invoke(request));

    assertThat(total("anonymous")).isEqualTo(2);
  }

  @Test
  void anEmptyBodyAppliesNothing() {
    JsonNode keyed = lambda.invoke(Gateway.REST_API.post("/streams/sentences", "\n", "empty"));
    JsonNode bare = lambda.invoke(Gateway.HTTP_API.post("/streams/sentences", ""));

    assertThat(body(200, keyed).toString())
        .endsWith("\"applied\":0,\"duplicates\":0,\"dropped\":0,\"deadLetters\":0}");
    assertThat(body(200, bare).toString())
        .endsWith("\"applied\":0,\"duplicates\":0,\"dropped\":0,\"deadLetters\":0}");
  }

  @Test
  void aLineOfBadUtf8IsADeadLetterThatCanBeRehearsedReplayedAndDiscarded() {
    ObjectNode request = Gateway.REST_API.post("/streams/sentences", "");
    request.put("body", new byte[] {'o', 'k', '\n', (byte) 0xFF, '\n'});
    assertThat(body(200, lambda.invoke(request)).get("deadLetters").asInt()).isOne();
    String first = onlyDeadLetter();

    assertThat(resolve("replay", first, ",\"dryRun\":true"))
        .isEqualTo("{\"applied\":0,\"duplicates\":0,\"dropped\":0,\"deadLetters\":1}");
    assertThat(onlyDeadLetter()).isEqualTo(first);
    assertThat(resolve("replay", first, ""))
        .endsWith("\"duplicates\":0,\"dropped\":0,\"deadLetters\":1}");
    assertThat(resolve("replay", first, ""))
        .endsWith("\"duplicates\":1,\"dropped\":0,\"deadLetters\":0}");
    String second = onlyDeadLetter();
    assertThat(resolve("discard", second, "")).isEqualTo("{\"discarded\":1}");
    assertThat(resolve("discard", second, "")).isEqualTo("{\"discarded\":0}");
    assertThat(total("ok")).isOne();
  }

  @Test
  void theCallThatKeepsItActiveIsNoFunctionError() {
    body(404, lambda.invoke(new ObjectMapper().valueToTree(KeepActive.EVENT)));
  }

  @Test
  void aBadRequestIsAProblemAndNoFunctionError() {
    Gateway http = Gateway.HTTP_API;

    assertThat(body(404, lambda.invoke(http.post("/streams/nope", ""))).get("detail").asText())
        .contains("sentences, sales");
    body(404, lambda.invoke(http.get("/status")));
    body(400, lambda.invoke(http.post("/streams/sentences", "a", " ")));
    body(
        400, lambda.invoke(http.post("/streams/sentences", "a", "k".repeat(Limits.KEY_BYTES + 1))));
    body(
        200, lambda.invoke(http.post("/streams/sentences", "a", "k".repeat(Limits.KEY_BYTES - 1))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "null",
        "[]",
        "{\"hello\":\"world\"}",
        "{\"Records\":[]}",
        "{\"Records\":[{}]}",
        "{\"Records\":[{\"EventSource\":\"aws:sns\",\"Sns\":{\"Message\":\"a\"}}]}",
        "{\"Records\":[{\"eventSource\":\"aws:dynamodb\",\"eventSourceARN\":\"arn:x\"}]}",
        "{\"version\":\"0\",\"detail-type\":\"Scheduled Event\",\"detail\":{}}",
        "{\"Records\":["
      })
  void anEventOfNoKnownShapeIsAFunctionError(String event) {
    assertThat(lambda.error(event)).containsIgnoringCase("the event");
  }

  @Test
  void aBatchThatGetsNowhereIsAFunctionError() {
    assertThat(lambda.error(queue("sqs", "retry", List.of("!retry"))))
        .contains("None of the batch", "The dictionary is away.");
  }

  @Test
  void aMessageThatExhaustsTheMemoryIsADeadLetterAndThePollLoopGoesOn() {
    assertThat(lambda.invoke(queue("sqs", "oom", List.of("!oom")))).isEqualTo(ALL_DONE);
    assertThat(new QueryReplies(queries).deadLetters(null)).contains("exhausts the memory");
    resolve("discard", onlyDeadLetter(), "");

    assertThat(lambda.invoke(queue("sqs", "next", List.of("alive")))).isEqualTo(ALL_DONE);
  }

  @Test
  void theFunctionHasTheClientSettingsThatTheStoreIsTestedWith() {
    assertThat(System.getProperties()).containsAllEntriesOf(ClientSettings.systemProperties());
    ClientSettings.quarkusDefaults()
        .forEach((name, value) -> assertThat(settings.get(name)).contains(value));
    assertThat(configured.overrideConfiguration().apiCallTimeout())
        .isEqualTo(ClientSettings.builder().overrideConfiguration().apiCallTimeout());
  }

  @Test
  void theFunctionKnowsTheDigestOfItsBuild() {
    assertThat(settings.require(Variables.BUILD)).matches("[\\w-]{16,}");
  }

  private String resolve(String how, String id, String options) {
    String selection = "{\"ids\":[\"" + id + "\"]" + options + "}";
    return body(200, lambda.invoke(Gateway.HTTP_API.post("/dead-letters/" + how, selection)))
        .toString();
  }

  private String onlyDeadLetter() {
    JsonNode letters = parse(new QueryReplies(queries).deadLetters(null)).get("items");
    assertThat(letters).hasSize(1);
    return letters.at("/0/id").asText();
  }

  private long total(String word) {
    return parse(new QueryReplies(queries).drpc("words", word)).at("/0/0").asLong();
  }
}
