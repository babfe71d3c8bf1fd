package dev.tine;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class EnvelopesTest {
  private static final String SNS =
      """
      {"Type":"Notification","MessageId":"5b1f","TopicArn":"arn:aws:sns:us-east-1:123456789012:t",
       "Message":"{\\"q\\":0.10,\\"n\\":\\"\\u00e9\\"}","Timestamp":"2026-03-01T10:00:00.000Z"}
      """;
  private static final String EVENT =
      """
      {"version":"0","id":"7d","detail-type":"usage","source":"app","resources":[],
       "detail":{"q":0.10000000000000000001,"r":1.50,"n":123456789012345678901,"detail":{}}}
      """;
  private static final String LOGS =
      """
      {"messageType":"DATA_MESSAGE","owner":"123456789012","logGroup":"g","logStream":"s",
       "subscriptionFilters":["f"],"logEvents":[
        {"id":"31","timestamp":1772359200000,"message":"GET / 200"},
        {"id":"32","timestamp":1772359200001,"message":"GET /é 404"}]}
      """;

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  private static byte[] zip(byte[] bytes) {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return zipped.toByteArray();
  }

  private static byte[] concat(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }

  private static List<String> open(Envelope envelope, byte[] message) {
    return envelope.open(message).stream().map(record -> new String(record, UTF_8)).toList();
  }

  @Test
  void gzipReturnsAnyBytesAcrossMembers() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      byte[] first = new byte[random.nextInt(20_000)];
      byte[] second = new byte[random.nextInt(3) * round];
      random.nextBytes(first);

      assertThat(Envelopes.gzip().open(concat(zip(first), zip(second))))
          .containsExactly(concat(first, second));
    }
  }

  @Test
  void gzipStopsAtTheLimit() {
    assertThat(Envelopes.gzip().open(zip(new byte[Limits.UNZIPPED_BYTES])).get(0))
        .hasSize(Limits.UNZIPPED_BYTES);
    assertThatThrownBy(() -> Envelopes.gzip().open(zip(new byte[Limits.UNZIPPED_BYTES + 1])))
        .hasMessageContaining("unzips to more than");
  }

  @Test
  void gzipNeverReturnsPartOfAMessage() {
    byte[] zipped = zip(bytes(LOGS));

    assertThatThrownBy(() -> Envelopes.gzip().open(concat(zipped, bytes("one more record"))))
        .hasMessageContaining("other bytes after");
    assertThat(
            Damage.refusals(
                zipped, bad -> assertThat(open(Envelopes.gzip(), bad)).containsExactly(LOGS)))
        .isNotEmpty();
  }

  @Test
  void gzipDoesNotDropAMemberThatFollowsASeparator() {
    byte[] zipped = zip(bytes(LOGS));

    assertThatThrownBy(() -> Envelopes.gzip().open(concat(concat(zipped, bytes("\n")), zipped)))
        .hasMessageContaining("other bytes after");
  }

  @Test
  void gzipFindsTheEndWhereverItsBufferEnds() {
    Random random = new Random(1);
    for (int size = 8_130; size < 8_200; size++) {
      byte[] noise = new byte[size];
      random.nextBytes(noise);
      byte[] two = concat(zip(noise), zip(bytes("end")));

      assertThat(Envelopes.gzip().open(zip(noise))).containsExactly(noise);
      assertThat(Envelopes.gzip().open(two)).containsExactly(concat(noise, bytes("end")));
      assertThatThrownBy(() -> Envelopes.gzip().open(concat(two, bytes("\n"))))
          .hasMessageContaining("other bytes after");
    }
  }

  @Test
  void linesAreThoseOfTheJdkWithoutTheBlankOnes() {
    Random random = new Random(1);
    List<String> pieces = List.of("a", "é", " ", "\t", "\n", "\r\n", "\r");
    for (int round = 0; round < 2_000; round++) {
      String text =
          random
              .ints(round % 20, 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());

      assertThat(open(Envelopes.lines(), bytes(round % 3 == 0 ? "\uFEFF" + text : text)))
          .isEqualTo(text.lines().filter(line -> !line.isBlank()).toList());
    }
  }

  @Test
  void linesRefuseUtf16AndTooManyRecords() {
    assertThatThrownBy(() -> Envelopes.lines().open("a\nb".getBytes(UTF_16)))
        .hasMessageContaining("UTF-16");
    assertThat(Envelopes.lines().open(bytes("a\n".repeat(10_000)))).hasSize(10_000);
    assertThatThrownBy(() -> Envelopes.lines().open(bytes("a\n".repeat(10_001))))
        .hasMessageContaining("more than 10000 lines");
  }

  @Test
  void snsGivesTheMessageAndNamesRawDeliveryOtherwise() {
    assertThat(open(Envelopes.sns(), bytes(SNS))).containsExactly("{\"q\":0.10,\"n\":\"é\"}");
    assertThatThrownBy(() -> Envelopes.sns().open(bytes("{\"q\":1}")))
        .hasMessageContaining("raw message delivery");
    assertThatThrownBy(
            () ->
                Envelopes.sns()
                    .open(bytes(SNS.replace("Notification", "SubscriptionConfirmation"))))
        .hasMessageContaining("not an SNS notification");
  }

  @Test
  void eventBridgeKeepsEveryDigitOfTheDetail() {
    assertThat(open(Envelopes.eventBridge(), bytes(EVENT)))
        .containsExactly(
            "{\"q\":0.10000000000000000001,\"r\":1.50,\"n\":123456789012345678901,\"detail\":{}}");
    assertThatThrownBy(() -> Envelopes.eventBridge().open(bytes(SNS)))
        .hasMessageContaining("not an EventBridge event");
  }

  @Test
  void cloudWatchLogsGivesEachEventAndSkipsControlMessages() {
    assertThat(open(Envelopes.cloudWatchLogs(), zip(bytes(LOGS))))
        .containsExactly("GET / 200", "GET /é 404");
    assertThat(open(Envelopes.cloudWatchLogEvents(), zip(bytes(LOGS))))
        .hasSize(2)
        .startsWith("{\"id\":\"31\",\"timestamp\":1772359200000,\"message\":\"GET / 200\"}");
    assertThat(open(Envelopes.cloudWatchLogs(), zip(bytes(LOGS.replace("DATA_", "CONTROL_")))))
        .isEmpty();
    assertThatThrownBy(() -> Envelopes.cloudWatchLogs().open(zip(bytes(SNS))))
        .hasMessageContaining("not from CloudWatch Logs");
  }

  @Test
  void aSmallMessageCannotUnzipIntoAHugeTree() {
    byte[] message = zip(bytes("[" + "{},".repeat(2_000_000) + "{}]"));

    assertThatThrownBy(() -> Envelopes.cloudWatchLogs().open(message))
        .hasMessageContaining("past a limit on JSON");
  }

  @Test
  void aDamagedEnvelopeIsOpenedOrRefusedWithACause() {
    Envelope logs = Envelopes.cloudWatchLogs();

    assertThat(Damage.refusals(bytes(SNS), Envelopes.sns()::open))
        .isNotEmpty()
        .doesNotContainNull();
    assertThat(Damage.refusals(bytes(EVENT), Envelopes.eventBridge()::open))
        .isNotEmpty()
        .doesNotContainNull();
    assertThat(Damage.refusals(bytes(LOGS), bad -> logs.open(zip(bad))))
        .isNotEmpty()
        .doesNotContainNull();
  }
}
