package dev.tine.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which Lambda repeats, cuts and mixes what it delivers. */
@Shares("wordcount")
class DeliveriesIT {
  private final RunningStack stack;
  private final RawEvents events;
  private final String word = Words.unused();

  DeliveriesIT(RunningStack stack) {
    this.stack = stack;
    this.events = new RawEvents(stack, "sentences");
  }

  @Test
  void aShardCountsOnceHoweverItsRetriesAreCut() {
    events.deliver(events.records(1, 6, word));
    events.deliver(events.records(1, 3, word));
    assertThat(Words.total(stack, word)).isEqualTo(6);

    events.deliver(events.records(5, 9, word));
    events.deliver(events.records(5, 9, word));
    events.deliver(events.records(1, 11, word));
    assertThat(Words.total(stack, word)).isEqualTo(11);
  }

  @Test
  void aLongerSequenceNumberIsALaterOneAndNoDigitIsRoundedAway() {
    BigInteger huge = BigInteger.TEN.pow(56);
    for (Number sequence : List.<Number>of(99, 100, huge, huge.add(BigInteger.ONE), 101)) {
      events.deliver(List.of(events.record(sequence, word)));
    }

    assertThat(Words.total(stack, word)).isEqualTo(4);
  }

  @Test
  void oneTxidHoldsMoreKeysThanATransactionCould() {
    String[] words = Stream.generate(Words::unused).limit(300).toArray(String[]::new);

    events.deliver(List.of(events.record(1, String.join(" ", words))));

    assertThat(Words.total(stack, words)).isEqualTo(300);
    assertThat(txidOf(words[299])).isEqualTo(txidOf(words[0]));
  }

  /** It is that of the key's cell, or of its change if no checkpoint has written the cell yet. */
  private long txidOf(String key) {
    JsonNode found = RunningStack.json(stack.get("/state/counts/cells?key=" + key));
    return found.requiredAt(found.hasNonNull("cell") ? "/cell/txid" : "/changes/0/txid").asLong();
  }

  @Test
  void shardsThatRunAtOnceLoseNoUpdateOfAKeyThatTheyShare() {
    List<CompletableFuture<Void>> shards = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      RawEvents shard = new RawEvents(stack, "sentences");
      shards.add(
          CompletableFuture.runAsync(
              () ->
                  IntStream.range(0, 8)
                      .forEach(n -> shard.deliver(shard.records(n * 5 + 1, n * 5 + 5, word))),
              task -> new Thread(task).start()));
    }
    shards.forEach(Tine::await);

    assertThat(Words.total(stack, word)).isEqualTo(6 * 8 * 5);
  }

  @Test
  void aBatchWhoseFunctionIsKilledAfterItsCommitCountsAtOnceAndItsRepeatDoesNot() {
    String other = Words.unused();
    String[] key = {"Idempotency-Key", word};
    RunningStack.json(stack.post("/local/kill", ""));

    assertThat(stack.post("/streams/sentences", word + " " + other, key).statusCode())
        .isEqualTo(502);

    assertThat(Words.total(stack, word, other)).isEqualTo(2);
    assertThat(stack.post("/streams/sentences", word + " " + other, key).body())
        .contains("\"applied\":0,\"duplicates\":1");
    assertThat(Words.total(stack, word, other)).isEqualTo(2);
  }

  @Test
  void aMessageCountsOnceWithinABatchAndAcrossBatches() {
    List<Map<String, Object>> messages =
        Stream.generate(() -> events.message(UUID.randomUUID(), word)).limit(4).toList();

    for (List<Integer> order : List.of(List.of(3, 3, 1), List.of(0, 1), List.of(1, 2, 3, 0))) {
      events.deliver(order.stream().map(messages::get).toList());
    }

    assertThat(Words.total(stack, word)).isEqualTo(4);
  }

  @Test
  void theRecordsAroundOneThatIsNotTextCountAndItCountsForNothing() {
    byte[] latin1 = (word + " déjà").getBytes(ISO_8859_1);

    events.deliver(
        List.of(events.record(1, word), events.record(2, latin1), events.record(3, word)));
    events.deliver(List.of(events.record(4, word)));

    assertThat(Words.total(stack, word)).isEqualTo(3);
  }

  @Test
  void eachRecordOfAProducersAggregateCountsOnce() throws NoSuchAlgorithmException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    message.writeBytes(new byte[] {0x0a, 1, 'k'});
    for (int i = 0; i < 5; i++) {
      message.writeBytes(
          new byte[] {0x1a, (byte) (word.length() + 4), 0x08, 0, 0x1a, (byte) word.length()});
      message.writeBytes(word.getBytes(UTF_8));
    }
    ByteArrayOutputStream aggregate = new ByteArrayOutputStream();
    aggregate.writeBytes(HexFormat.of().parseHex("f3899ac2"));
    aggregate.writeBytes(message.toByteArray());
    aggregate.writeBytes(MessageDigest.getInstance("MD5").digest(message.toByteArray()));

    events.deliver(List.of(events.record(1, aggregate.toByteArray())));
    events.deliver(List.of(events.record(1, aggregate.toByteArray()), events.record(2, word)));

    assertThat(Words.total(stack, word)).isEqualTo(6);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{\"source\":\"aws.events\"}",
        "{\"Records\":[{\"eventSource\":\"aws:s3\"}]}",
        "[1]",
        "text"
      })
  void anEventOfNoKnownShapeIsAFunctionError(String event) {
    assertThat(stack.post(RawEvents.INGEST, event).headers().firstValue("X-Amz-Function-Error"))
        .contains("Unhandled");
  }
}
