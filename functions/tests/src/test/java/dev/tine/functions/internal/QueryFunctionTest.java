package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.body;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tine.definition.internal.KeepActive;
import dev.tine.functions.internal.Events.Gateway;
import dev.tine.ingest.internal.IngestHandler;
import dev.tine.internal.json.Json;
import io.quarkus.test.common.ResourceArg;
import io.quarkus.test.common.WithTestResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@QuarkusTest
@WithTestResource(
    value = RuntimeApi.class,
    initArgs = @ResourceArg(name = "handler", value = "query"))
class QueryFunctionTest {
  private static final List<String> AWKWARD =
      List.of("a#1", "a|b", "a/b", "100%", "%41", "c++", "a,b", "x&y=z", "\"q\"", "单词", "🙂");

  RuntimeApi lambda;
  @Inject IngestHandler ingest;

  /** Only the first test's sends apply: the others repeat their keys. */
  @BeforeEach
  void fill() {
    send("sentences", "the cow jumped over the moon\n!throw\n" + String.join(" ", AWKWARD));
    send(
        "sales",
        """
        {"customer":"acme","item":"milk","price":0.1}
        {"customer":"acme","item":"milk","price":0.2}
        {"customer":"acme","item":"tea","price":4}
        {"customer":"bolt","item":"tea","price":5}
        """);
  }

  @ParameterizedTest
  @EnumSource
  void drpcTakesItsArgumentsFromThePathOrTheBodyOrHasNone(Gateway gateway) {
    assertThat(ok(gateway.get("/drpc/words/cat%20the%20cow"))).hasToString("[[3]]");
    assertThat(ok(gateway.post("/drpc/words", "cat the cow"))).hasToString("[[3]]");
    assertThat(ok(gateway.get("/drpc/words"))).hasToString("[[0]]");
    assertThat(ok(gateway.get("/drpc/echo/a+b/c%2520"))).hasToString("[[\"a+b/c%20\"]]");
  }

  @ParameterizedTest
  @EnumSource
  void keysStayTextInPathsAndQueries(Gateway gateway) {
    List<String> encoded = AWKWARD.stream().map(key -> URLEncoder.encode(key, UTF_8)).toList();

    JsonNode counts = ok(gateway.get("/state/counts?key=cat&key=" + String.join("&key=", encoded)));

    assertThat(counts).hasSize(AWKWARD.size() + 1);
    assertThat(counts.get("cat").isNull()).isTrue();
    assertThat(AWKWARD).allSatisfy(key -> assertThat(counts.get(key)).hasToString("1"));
    assertThat(encoded)
        .allSatisfy(key -> assertThat(ok(gateway.get("/drpc/words/" + key))).hasToString("[[1]]"));
  }

  @ParameterizedTest
  @EnumSource
  void keysInABodyAreReadAsThoseInAQueryAre(Gateway gateway) {
    JsonNode counts = ok(gateway.post("/state/counts", keys(AWKWARD.stream())));
    JsonNode spent = ok(gateway.post("/state/spent", keys(Stream.of("[\"acme\",\"tea\"]"))));

    assertThat(AWKWARD).allSatisfy(key -> assertThat(counts.get(key)).hasToString("1"));
    assertThat(spent.get("[\"acme\",\"tea\"]").asText()).isEqualTo("4");
  }

  @Test
  void aBodyCarriesAsManyKeysAsTheLimitsPromiseAndNoMore() {
    IntFunction<String> many = size -> keys(IntStream.range(0, size).mapToObj(i -> "key" + i));

    assertThat(ok(Gateway.HTTP_API.post("/state/counts", many.apply(10_000)))).hasSize(10_000);
    assertThat(
            body(413, lambda.invoke(Gateway.HTTP_API.post("/state/counts", many.apply(10_001))))
                .get("detail")
                .asText())
        .containsPattern("10,?000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                       | must list keys
          {"keys":[]}              | must list keys
          {"key":["a"]}            | not 'key'
          {"keys":"a"}             | an array
          {"keys":[["acme","tea"]]} | a string
          key=a                    | JSON
          """)
  void aBodyThatIsNoListOfKeysIsRefusedWithItsCause(String text, String cause) {
    JsonNode problem = body(400, lambda.invoke(Gateway.HTTP_API.post("/state/counts", text)));

    assertThat(problem.get("detail").asText()).contains(cause);
  }

  private static String keys(Stream<String> keys) {
    return Json.write(Map.of("keys", keys.toList()));
  }

  @ParameterizedTest
  @EnumSource
  void aRangeIsBoundedByTheParametersThatAreNotEmpty(Gateway gateway) {
    assertThat(ok(gateway.get("/state/spent/range?prefix=acme&from=&to=tea&cursor=")).toString())
        .startsWith(
            "{\"items\":[{\"key\":[\"acme\",\"milk\"],\"value\":\"0.3\"}],\"cursor\":null,");
    assertThat(ok(gateway.get("/state/spent/range?prefix=acme&from=n")).findValuesAsText("value"))
        .containsExactly("4");
  }

  @ParameterizedTest
  @EnumSource
  void theOperatorsRoutesShowWhatIsStored(Gateway gateway) {
    assertThat(ok(gateway.get("/state/spent/export")).findValuesAsText("value"))
        .containsExactlyInAnyOrder("0.3", "4", "5");
    assertThat(ok(gateway.get("/state/counts/cells?key=the")).at("/changes/0/value").asInt())
        .isEqualTo(2);
    assertThat(ok(gateway.get("/status")).get("records").asInt()).isEqualTo(6);
    assertThat(ok(gateway.get("/topology")).get("streams"))
        .hasToString("[\"sentences\",\"sales\"]");
    String id = ok(gateway.get("/dead-letters")).at("/items/0/id").asText();
    assertThat(ok(gateway.get("/dead-letters/" + id + "?offset=1")).get("data").asText())
        .asBase64Decoded()
        .asString(UTF_8)
        .isEqualTo("throw");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /drpc/nothing/x                 | 404 | words, echo
          /state/nothing?key=a            | 404 | counts, spent
          /state/counts                   | 400 | parameter 'key' is missing
          /state/counts/cells?key=a&key=b | 400 | only once
          /state/spent?key=acme           | 400 | JSON array
          /state/spent/export?cursor=x    | 400 | cursor
          /dead-letters/x?offset=-1       | 400 | number of bytes
          /dead-letters/x                 | 404 | No dead letter
          /drpc/words/!throw              | 500 | No such sentence
          /drpc/words/!retry              | 503 | The dictionary is away
          """)
  void aRefusalIsAProblemThatNamesItsCause(String target, int status, String cause) {
    for (Gateway gateway : Gateway.values()) {
      assertThat(body(status, lambda.invoke(gateway.get(target))).get("detail").asText())
          .contains(cause);
    }
  }

  @Test
  void theCallThatKeepsItActiveIsNoFunctionError() {
    body(404, lambda.invoke(new ObjectMapper().valueToTree(KeepActive.EVENT)));
  }

  @Test
  void itNeverWrites() {
    body(404, lambda.invoke(Gateway.HTTP_API.post("/streams/sentences", "a")));

    assertThat(lambda.error(Events.text("kinesis"))).contains("no known shape");
  }

  private void send(String stream, String text) {
    Object request = Gateway.HTTP_API.post("/streams/" + stream, text, "fill");
    body(200, Functions.invoke(ingest, request, Duration.ofMinutes(1)));
  }

  private JsonNode ok(JsonNode request) {
    return body(200, lambda.invoke(request));
  }
}
