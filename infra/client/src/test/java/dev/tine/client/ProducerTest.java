package dev.tine.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.client.Producer.DeadLetter;
import dev.tine.client.Producer.Report;
import dev.tine.client.StubStack.Request;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProducerTest {
  @AutoClose private final StubStack stack = new StubStack();
  private final TineClient tine = new TineClient(stack.api());
  private final Producer producer = tine.producer("s");

  record Event(String note, BigDecimal quantity, Instant time, Optional<String> model) {}

  @Test
  void anObjectGoesAsOneLineOfExactJson() {
    stack.reply(200, "{'applied':1}");

    producer.send(
        new Event(
            "a\nb", new BigDecimal("0.10000000000000000001"), Instant.EPOCH, Optional.of("m")));
    producer.close();

    assertThat(stack.requests)
        .map(Request::body)
        .containsExactly(
            """
            {"note":"a\\nb","quantity":0.10000000000000000001,"time":"1970-01-01T00:00:00Z","model":"m"}""");
    assertThatIllegalStateException().isThrownBy(() -> producer.send("more"));
  }

  @Test
  void aFullBatchGoesAtOnceAndAFlushReportsOnAllSinceTheLast() {
    stack.reply(200, "{'applied':995,'duplicates':2,'dropped':3}");
    stack.reply(
        200,
        "{'applied':1,'deadLetters':1,'firstDeadLetters':[{'id':'x','line':2,'cause':'Bad.'}]}");

    IntStream.range(0, 1_002).forEach(n -> producer.send("e" + n));
    assertThat(stack.requests).hasSize(1);

    assertThat(producer.flush())
        .isEqualTo(new Report(996, 2, 3, 1, 0, List.of(new DeadLetter("x", "e1001", "Bad."))));
    assertThat(producer.flush()).isEqualTo(new Report(0, 0, 0, 0, 0, List.of()));
    assertThat(stack.requests).map(Request::key).hasSize(2).doesNotHaveDuplicates();
    assertThat(stack.requests.get(1).headers().getFirst("Tine-Other-Records")).isEqualTo("1000");
  }

  @Test
  void largeEventsFillABatchSooner() {
    stack.reply(200, "{'applied':2}");

    IntStream.range(0, 3).forEach(n -> producer.send("x".repeat(100_000)));

    assertThat(stack.requests).map(request -> request.body().length()).containsExactly(200_001);
  }

  @Test
  void aBatchThatFailedIsRepeatedUnchangedBeforeAnyOtherEventIsTaken() {
    producer.send("a");
    assertThatThrownBy(producer::flush).hasMessageContaining("Busy.");
    assertThatThrownBy(() -> producer.send("refused")).isInstanceOf(TineClientException.class);

    stack.reply(200, "{'applied':0,'duplicates':1}").reply(200, "{'applied':1}");
    producer.send("b");

    assertThat(producer.flush()).isEqualTo(new Report(1, 0, 0, 0, 1, List.of()));
    List<Request> tries = stack.requests.subList(0, stack.requests.size() - 1);
    Request last = stack.requests.get(tries.size());
    assertThat(tries).map(Request::body).containsOnly("a");
    assertThat(tries).map(Request::key).containsOnly(tries.get(0).key()).doesNotContain(last.key());
    assertThat(last.body()).isEqualTo("b");
  }

  @Test
  void aRefusedBatchCanBeTakenBackAndItsKeyIsNotUsedAgain() {
    stack.problem(422, "Too many fail.").reply(200, "{'applied':1}");
    producer.send("bad");
    assertThatThrownBy(producer::flush)
        .isInstanceOfSatisfying(
            TineClientException.class, e -> assertThat(e.status()).isEqualTo(422));

    assertThat(producer.abandon()).containsExactly("bad");
    producer.send("good");

    assertThat(producer.flush().applied()).isOne();
    assertThat(stack.requests).map(Request::body).containsExactly("bad", "good");
    assertThat(stack.requests).map(Request::key).doesNotHaveDuplicates();
  }

  @Test
  void onlyProducersOfOneJobShareTheirKeys() {
    for (Producer one :
        List.of(
            tine.producer("s", "märz"), tine.producer("s", "märz"), tine.producer("s"), producer)) {
      stack.reply(200, "{'applied':1}");
      one.send("a");
      one.close();
    }

    List<String> keys = stack.requests.stream().map(Request::key).toList();
    assertThat(keys.get(0)).isEqualTo(keys.get(1));
    assertThat(keys.subList(1, 4)).doesNotHaveDuplicates();
  }

  @Test
  void a200FromSomethingElseIsNoCommit() {
    stack.reply(200, "{}");
    producer.send("a");

    assertThatThrownBy(producer::flush).hasMessageContaining("Is that a Tine stack?");
    assertThat(producer.abandon()).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "a\nb", "a\rb"})
  void textThatWouldNotArriveAsOneRecordIsRefused(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> producer.send(text));
    assertThat(producer.abandon()).isEmpty();
  }

  @Test
  void textThatIsTooLongOrHasNoUtf8IsRefused() {
    assertThatThrownBy(() -> producer.send("é".repeat(600_000))).hasMessageContaining("limit");
    assertThatThrownBy(() -> producer.send("a" + (char) 0xd800)).hasMessageContaining("surrogate");
  }
}
