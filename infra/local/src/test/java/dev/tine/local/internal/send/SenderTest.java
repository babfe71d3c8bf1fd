package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import dev.tine.client.internal.Api;
import dev.tine.internal.codec.Framing;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.internal.ingest.Identity;
import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import dev.tine.local.internal.sources.Via;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sends to a stand-in for a deployment, which keeps the body of each idempotency key. */
class SenderTest {
  private static final ReadOptions DEFAULTS =
      new ReadOptions("-", UTF_8, Optional.empty(), Map.of(), Optional.empty());

  private final Map<String, String> bodies = Collections.synchronizedMap(new LinkedHashMap<>());
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private volatile Optional<Framing> framing = Optional.of(Framing.JSON);
  private volatile Map<String, Object> reply = Map.of("applied", 1);
  private LoopbackServer stack;
  @TempDir Path sendIds;

  @BeforeEach
  void start() throws IOException {
    stack = new LoopbackServer(0);
    stack.serve(this::answer);
  }

  @AfterEach
  void stop() {
    stack.close();
  }

  private void answer(HttpExchange exchange) throws IOException {
    if (exchange.getRequestMethod().equals("POST")) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      String key = exchange.getRequestHeaders().getFirst("Idempotency-Key");
      if (bodies.computeIfAbsent(key, unused -> body).equals(body)) {
        Replies.json(exchange, reply);
      } else {
        Replies.problem(exchange, 422, Identity.Request.KEY_REUSED);
      }
    } else if (exchange.getRequestURI().getPath().equals("/topology") && framing.isPresent()) {
      var input = new TopologyDescription.Input("s", framing.get(), List.of());
      Replies.json(
          exchange,
          new TopologyDescription(
              "t",
              1,
              List.of("s"),
              List.of(),
              List.of(),
              List.of(),
              List.of(input),
              List.of(),
              List.of(),
              List.of(),
              List.of()));
    } else {
      Replies.problem(exchange, 403, "Forbidden");
    }
  }

  private Sender sender(PrintWriter report) {
    return new Sender(new Api(stack.url(), null), "s", Via.HTTP, report, new PrintWriter(err));
  }

  private static InputStream file(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  private void send(String text) throws IOException {
    sender(new PrintWriter(out)).send(file(text), DEFAULTS, sendIds);
  }

  private List<String> received() {
    return bodies.values().stream().flatMap(String::lines).toList();
  }

  private static List<String> numbered(String form, int count) {
    return IntStream.range(0, count).mapToObj(form::formatted).toList();
  }

  /** Leaves what the first release left when it had posted some thousands of these lines. */
  private void cutShortByTheFirstRelease(List<String> lines, int requests) throws Exception {
    byte[] digest =
        MessageDigest.getInstance("SHA-256")
            .digest((String.join("\n", lines) + "\n").getBytes(UTF_8));
    String identity = stack.url() + "\ns\nhttp\n" + HexFormat.of().formatHex(digest);
    UUID id = UUID.randomUUID();
    Files.writeString(
        sendIds.resolve(UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)) + "-1"), id.toString());
    for (int first = 0; first < 1_000 * requests; first += 1_000) {
      bodies.put(id + "-" + first, String.join("\n", lines.subList(first, first + 1_000)));
    }
  }

  @Test
  void aSendWhoseReportCouldNotBeWrittenIsResumed() throws IOException {
    PrintWriter closed = new PrintWriter(new StringWriter());
    closed.close();

    sender(closed).send(file("a"), DEFAULTS, sendIds);
    send("a");
    assertThat(bodies).hasSize(1);

    send("a");
    assertThat(bodies).hasSize(2);
  }

  @Test
  void anArrayOnOneLineMayBeLongerThanARecordOrARequest() throws IOException {
    List<String> events = numbered("{\"n\":%d,\"pad\":\"" + "x".repeat(500) + "\"}", 2_500);

    send(events.stream().collect(Collectors.joining(",", "[", "]")));

    assertThat(received()).isEqualTo(events);
    assertThat(out.toString()).startsWith("Committed 2500 records.");
  }

  @Test
  void noIndentedEventIsCutBetweenTwoRequests() throws IOException {
    send(String.join("", numbered("{\n  \"n\": %d\n}", 1_001)));

    assertThat(bodies.values()).hasSize(2).last().isEqualTo("{\n  \"n\": 1000\n}");
  }

  @Test
  void aTextStreamAndAStackThatDoesNotSayGetLines() throws IOException {
    framing = Optional.of(Framing.LINES);
    send("[1,2]\n{}{}");
    assertThat(err.toString()).isEmpty();
    framing = Optional.empty();
    send("[1,2]\n{}{}");

    assertThat(bodies.values()).containsExactly("[1,2]\n{}{}", "[1,2]\n{}{}");
    assertThat(err.toString()).contains("Give --format");
  }

  @Test
  void aSendThatBeganAsLinesIsFinishedAsLinesIfItsRecordsAreCountedOtherwise() throws Exception {
    List<String> lines = numbered("{\"n\":%1$d}{\"m\":%1$d}", 2_500);
    cutShortByTheFirstRelease(lines, 1);

    send(String.join("\n", lines));

    assertThat(received()).isEqualTo(lines);
    assertThat(sendIds).isEmptyDirectory();
  }

  @Test
  void aSendThatBeganAsLinesGoesOnAsRecordsIfItsRequestsWereTheSame() throws Exception {
    List<String> lines = new ArrayList<>(numbered("{\"n\":%d}", 1_000));
    List<String> records = new ArrayList<>(lines);
    lines.addAll(List.of("[", "{\"a\":1},", "{\"a\":2}", "]"));
    records.addAll(List.of("{\"a\":1}", "{\"a\":2}"));
    cutShortByTheFirstRelease(lines, 1);

    send(String.join("\n", lines));

    assertThat(received()).isEqualTo(records);
    assertThat(err.toString()).contains("Resuming");
  }

  @Test
  void aKeyUnderWhichLinesWereSentDoublesNothingAndStillRefusesAChange() throws IOException {
    framing = Optional.of(Framing.LINES);
    sender(new PrintWriter(out)).sendOnce(file("{}{}\n{}"), DEFAULTS, "k");
    framing = Optional.of(Framing.JSON);

    sender(new PrintWriter(out)).sendOnce(file("{}{}\n{}"), DEFAULTS, "k");
    assertThatThrownBy(() -> sender(new PrintWriter(out)).sendOnce(file("[{}]"), DEFAULTS, "k"))
        .hasMessageContaining("another body");

    assertThat(received()).containsExactly("{}{}", "{}");
  }

  @Test
  void aDeadLetterIsShownWithItsLineInTheFile() throws IOException {
    reply =
        Map.of(
            "applied",
            1,
            "deadLetters",
            1,
            "firstDeadLetters",
            List.of(Map.of("line", 3, "cause", "No.")));

    send("[\n\n  {\n  },\n  {\"bad\": 1}\n]");

    assertThat(err.toString()).contains("Dead letter from line 5: No.");
  }
}
