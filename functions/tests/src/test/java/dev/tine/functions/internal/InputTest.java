package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.Gateway.HTTP_API;
import static dev.tine.functions.internal.Events.Gateway.REST_API;
import static dev.tine.functions.internal.Events.body;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.Aggregators;
import dev.tine.CloudEvent;
import dev.tine.Decoder;
import dev.tine.Decoders;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.internal.Host;
import dev.tine.internal.Limits;
import dev.tine.internal.ingest.Deploy;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Stores;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bodies in every framing. Each record's quantity is a power of two, so a total shows each. */
class InputTest {
  private static final Decoder<Use> USES = Decoders.json(Use.class);
  private static final String MIXED =
      "{'n':1}\n[{'n':2},{'n':4}]\n\n{'n':8}{'n':16}\n {'n':32}\r\n{\n  'n': 64\n}\n{'n':128}";
  private static final Map<String, String> BINARY =
      Map.of(
          "ce-specversion", "1.0",
          "ce-id", "1",
          "ce-source", "/app",
          "ce-type", "use",
          "ce-subject", "Caf%C3%A9+1",
          "ce-time", "2026-03-01T11:00:00+01:00",
          "ce-retry", "2",
          "content-type", "application/json; charset=utf-8");
  private static final String STRUCTURED =
      "{'specversion':'1.0','id':'%s','source':'/app','type':'use','subject':'Café+1',"
          + "'time':'2026-03-01T10:00:00Z','retry':2,'data':{'n':%d}}";

  private record Use(long n) {}

  private final Stores store = Functions.inMemory();
  private final Functions functions = new Functions(topology(USES), "", store);

  private static Topology topology(Decoder<Use> uses) {
    Topology topology = new Topology("input");
    Stream<Use> all =
        topology
            .newStream("uses", uses)
            .merge(
                topology
                    .newStream("events", Decoders.cloudEvents(Use.class))
                    .dedupeBy(CloudEvent::identity, Duration.ofDays(1))
                    .map(CloudEvent::data))
            .merge(
                topology
                    .newStream("wrapped", USES)
                    .unwrap(line -> List.of(Arrays.copyOfRange(line, 1, line.length - 1))))
            .merge(topology.newStream("text", Decoders.text()).map(line -> new Use(1)));
    all.groupBy(use -> "all").persistentAggregate("total", Aggregators.sum(Use::n));
    return topology;
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }

  private JsonNode post(String stream, String text) {
    return body(200, functions.ingest(HTTP_API.post("/streams/" + stream, json(text))));
  }

  private JsonNode post(String stream, String text, Map<String, String> headers, int status) {
    ObjectNode request = HTTP_API.post("/streams/" + stream, json(text));
    headers.forEach(request.withObject("/headers")::put);
    return body(status, functions.ingest(request));
  }

  private JsonNode postWithKey(String text, int status) {
    return post("uses", text, Map.of("idempotency-key", "k"), status);
  }

  private JsonNode postZipped(Events.Gateway gateway, byte[] zipped, int status) {
    ObjectNode request = gateway.post("/streams/uses", "", "k");
    request.put("body", zipped).put("isBase64Encoded", true);
    request.withObject("/headers").put("content-encoding", "gzip");
    return body(status, functions.ingest(request));
  }

  private static byte[] zip(String text) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
      out.write(json(text).getBytes(UTF_8));
    }
    return zipped.toByteArray();
  }

  private static List<Integer> counts(JsonNode reply) {
    return List.of(
        reply.get("applied").asInt(),
        reply.get("duplicates").asInt(),
        reply.get("deadLetters").asInt());
  }

  private long total() {
    return body(200, functions.query(HTTP_API.get("/state/total?key=all"))).get("all").asLong();
  }

  private List<String> deadLetters(String query) {
    return body(200, functions.query(HTTP_API.get("/dead-letters" + query))).findValuesAsText("id");
  }

  private void replayAll() {
    String ids = Events.JSON.valueToTree(Map.of("ids", deadLetters(""))).toString();
    body(200, functions.ingest(HTTP_API.post("/dead-letters/replay", ids)));
  }

  /** Does what the first release did with a request until it stopped: one message for each line. */
  private void applyAsTheFirstRelease(String text, int lines) {
    Identity.Request request =
        new Identity.Request("uses", "k", true, Bytes.of(json(text)).digest());
    List<String> all = json(text).lines().filter(line -> !line.isBlank()).toList();
    List<Message> messages =
        IntStream.range(0, lines)
            .mapToObj(i -> new Message(new Identity.InRequest(request, i), 0, Bytes.of(all.get(i))))
            .toList();
    // The reference keeps only the method, and so drops the framing that USES declares.
    @SuppressWarnings("UnnecessaryMethodReference")
    Decoder<Use> oneValueOnly = USES::decode;
    new Ingestor(Plan.of(topology(oneValueOnly)), store, Host.system(), Deploy.of("first"))
        .ingest("uses", messages, Long.MAX_VALUE);
  }

  @Test
  void aBodyInMixedFramingsCountsOnceUnderItsKey() {
    assertThat(counts(postWithKey(MIXED, 200))).containsExactly(8, 0, 0);
    assertThat(counts(postWithKey(MIXED, 200))).containsExactly(0, 8, 0);
    postWithKey(MIXED + " ", 422);
    postWithKey("[]", 422);

    assertThat(total()).isEqualTo(255);
    assertThat(counts(post("uses", "[]"))).containsExactly(0, 0, 0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void aRequestThatTheFirstReleaseBeganIsFinishedWithEveryRecordOnce(int linesDone) {
    applyAsTheFirstRelease(MIXED, linesDone);

    postWithKey(MIXED, 200);
    assertThat(postWithKey(MIXED, 200).get("applied").asInt()).isZero();
    replayAll();
    replayAll();

    assertThat(total()).isEqualTo(255);
  }

  @Test
  void aRequestThatTheFirstReleaseFinishedAppliesNothingMore() {
    applyAsTheFirstRelease(MIXED, 8);

    assertThat(postWithKey(MIXED, 200).get("applied").asInt()).isZero();
    assertThat(total()).isEqualTo(1 + 32 + 128);
  }

  @Test
  void theLinesOfAnIndentedEventThatWereDeadLettersDoNotReplayAsEvents() {
    applyAsTheFirstRelease("{\n'n':1,\n'parts':[\n{'n':2},\n{'n':4}]\n}", 6);

    replayAll();

    assertThat(total()).isZero();
    assertThat(deadLetters("")).hasSize(6);
  }

  @Test
  void theFirstReleaseCanStillFinishARequestOfJsonLines() {
    String lines = "{'n':1}\n\n  {'n':2} \n{'n':4}";
    postWithKey(lines, 200);

    applyAsTheFirstRelease(lines, 3);

    assertThat(total()).isEqualTo(7);
  }

  @Test
  void textAndAnEnvelopeOfOnesOwnKeepTheirLines() {
    assertThat(counts(post("text", "[{},{}]\n{\n}"))).containsExactly(3, 0, 0);
    assertThat(counts(post("wrapped", "[{'n':4}]\n<{'n':8}>"))).containsExactly(2, 0, 0);
  }

  @Test
  void theReplyGivesTheFirstDeadLettersWithTheirPlaceAndCause() {
    JsonNode reply = post("uses", "{'n':1}\n\n{'n':\n[{'n':2},\n {'n':0.5}]\n" + "x\n".repeat(4));

    assertThat(counts(reply)).containsExactly(2, 0, 6);
    JsonNode first = reply.get("firstDeadLetters");
    assertThat(first.findValuesAsText("record")).containsExactly("2", "4", "5", "6", "7");
    assertThat(first.findValuesAsText("line")).containsExactly("3", "5", "6", "7", "8");
    assertThat(first.at("/1/cause").asText()).contains("Field 'n' must be a whole number");
    assertThat(first.findValuesAsText("id")).isEqualTo(deadLetters("").subList(0, 5));
  }

  @Test
  void deadLettersCanBeFilteredByStreamAndCause() {
    post("uses", "{'n':0.5}\n{");
    post("events", "{");

    List<String> all = deadLetters("");
    assertThat(all).hasSize(3);
    assertThat(deadLetters("?stream=uses")).hasSize(2);
    assertThat(deadLetters("?cause=CUT+short")).hasSize(2);
    assertThat(deadLetters("?stream=uses&cause=cut")).hasSize(1);
    assertThat(deadLetters("?stream=use")).isEmpty();
  }

  @Test
  void anArrayMayHoldMoreRecordsThanAMessageButNotMoreThanABody() {
    String many =
        IntStream.rangeClosed(0, Limits.RECORDS_PER_MESSAGE)
            .mapToObj(i -> "{\n'n':1\n}")
            .collect(Collectors.joining(",", "[", "]"));
    assertThat(counts(post("uses", many))).containsExactly(Limits.RECORDS_PER_MESSAGE + 1, 0, 0);

    post("uses", "{}".repeat(Limits.RECORDS_PER_REQUEST + 1), Map.of(), 413);
    assertThat(total()).isEqualTo(Limits.RECORDS_PER_MESSAGE + 1);
  }

  @Test
  void oneLinePastTheLimitIsTooLarge() {
    String full = "a\n\n".repeat(Limits.RECORDS_PER_REQUEST);

    post("text", full + "a", Map.of(), 413);
    assertThat(counts(post("text", full))).containsExactly(Limits.RECORDS_PER_REQUEST, 0, 0);
  }

  @Test
  void aZippedBodyIsTheSameRequestAsThePlainOne() throws IOException {
    assertThat(counts(postZipped(HTTP_API, zip(MIXED), 200))).containsExactly(8, 0, 0);

    assertThat(counts(postWithKey(MIXED, 200))).containsExactly(0, 8, 0);
    assertThat(counts(postZipped(REST_API, zip(MIXED), 200))).containsExactly(0, 8, 0);
    assertThat(counts(postZipped(REST_API, json(MIXED).getBytes(UTF_8), 200)))
        .containsExactly(0, 8, 0);
  }

  @Test
  void aZippedBodyThatIsDamagedOrTooLargeAppliesNothing() throws IOException {
    byte[] zipped = zip(MIXED);
    String full = "{'n':1}" + " ".repeat(Limits.UNZIPPED_BYTES - 7);

    postZipped(HTTP_API, Arrays.copyOf(zipped, zipped.length - 4), 400);
    postZipped(HTTP_API, json(MIXED).getBytes(UTF_8), 400);
    postZipped(HTTP_API, zip(full + " "), 413);
    postZipped(HTTP_API, zip(full), 200);

    assertThat(total()).isEqualTo(1);
  }

  @Test
  void aCloudEventIsOneEventInAllThreeModes() {
    assertThat(counts(post("events", "{\n'n': 1.0\n}", BINARY, 200))).containsExactly(1, 0, 0);
    assertThat(counts(post("events", STRUCTURED.formatted("1", 1)))).containsExactly(0, 1, 0);

    Map<String, String> batch = new HashMap<>(BINARY);
    batch.put("content-type", "application/cloudevents-batch+json");
    String both = "[" + STRUCTURED.formatted("1", 1) + "," + STRUCTURED.formatted("2", 2) + "]";
    assertThat(counts(post("events", both, batch, 200))).containsExactly(1, 1, 0);

    assertThat(counts(post("events", "{'n':4}", BINARY, 200))).containsExactly(0, 0, 1);
    assertThat(total()).isEqualTo(3);
  }

  @Test
  void anIdempotencyKeyCoversTheHeadersOfABinaryEvent() {
    Map<String, String> headers = new HashMap<>(BINARY);
    headers.put("idempotency-key", "k");
    post("events", "{'n':1}", headers, 200);

    headers.put("ce-id", "2");
    post("events", "{'n':1}", headers, 422);
  }

  @Test
  void aBinaryEventWhoseDataIsNotJsonIsOneDeadLetter() {
    JsonNode reply = post("events", "{'n':1},'id':'other'\n{'n':2}", BINARY, 200);

    assertThat(counts(reply)).containsExactly(0, 0, 1);
    assertThat(reply.at("/firstDeadLetters/0/cause").asText()).contains("data cannot be read");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ce-subject=Café", "ce-subject=50%", "ce-data=1", "ce-data_base64=e30"})
  void aHeaderThatCouldBeMisreadIsRefused(String header) {
    Map<String, String> headers = new HashMap<>(BINARY);
    String[] sides = header.split("=", 2);
    headers.put(sides[0], sides[1]);

    assertThat(post("events", "{'n':1}", headers, 400).get("detail").asText()).contains(sides[0]);
  }

  @Test
  void anotherStreamIgnoresTheHeadersOfCloudEvents() {
    assertThat(counts(post("uses", "{'n':1}\n{'n':2}", BINARY, 200))).containsExactly(2, 0, 0);
  }
}
