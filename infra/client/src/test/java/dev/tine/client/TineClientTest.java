package dev.tine.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.client.StubStack.Request;
import java.math.BigDecimal;
import java.net.URI;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;

class TineClientTest {
  @AutoClose private final StubStack stack = new StubStack();
  private final TineClient tine = new TineClient(stack.api());

  private record Line(Optional<String> model, long tokens, BigDecimal price) {}

  private record Period(String customer, LocalDate start, Optional<String> model) {}

  @Test
  void aRecordTakesTheFieldsOfATupleInOrder() {
    stack.reply(200, "[['large',9007199254740993,'0.10000000000000000001'],[null,7,'1']]");

    assertThat(tine.call("f", "x", Line.class))
        .containsExactly(
            new Line(
                Optional.of("large"), 9007199254740993L, new BigDecimal("0.10000000000000000001")),
            new Line(Optional.empty(), 7, BigDecimal.ONE));
  }

  @Test
  void aBufferedEventIsSentAgainUntilItIsAcceptedAndARefusalIsNot() {
    stack.problem(503, "Throttled.").reply(202, "{'accepted':1}").problem(409, "No event ids.");

    tine.buffer("usage", new Line(Optional.of("large"), 7, BigDecimal.ONE));
    assertThatThrownBy(() -> tine.buffer("words", "a")).hasMessage("No event ids.");

    assertThat(stack.requests)
        .extracting(Request::target)
        .containsExactly("/streams/usage/buffer", "/streams/usage/buffer", "/streams/words/buffer");
    assertThat(stack.requests.get(1).body())
        .contains("\"tokens\":7")
        .isEqualTo(stack.requests.get(0).body());
  }

  @Test
  void anyOtherTypeTakesTheOnlyField() {
    stack.reply(200, "[[6],[null]]").reply(200, "[[6]]");

    assertThat(tine.call("f", "", Long.class)).containsExactly(6L, null);
    assertThat(tine.execute("f", "")).isEqualTo("[[6]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[['m',1]]",
        "[['m',1,'1',2]]",
        "[['m',null,'1']]",
        "[['m',1.5,'1']]",
        "[['m','1.5','1']]",
        "[['m',1,'x']]"
      })
  void aTupleThatDoesNotFitIsAnErrorAndNeverAGuess(String reply) {
    stack.reply(200, reply);

    assertThatThrownBy(() -> tine.call("f", "", Line.class))
        .isInstanceOf(TineClientException.class);
  }

  @Test
  void argumentsInARecordMayHoldAnyText() {
    stack.reply(200, "[]");

    tine.call("f", new Period("a \"b\"", LocalDate.of(2026, 2, 28), Optional.empty()), Long.class);

    assertThat(stack.requests.get(0).body()).isEqualTo("[\"a \\\"b\\\"\",\"2026-02-28\",null]");
  }

  @Test
  void aRangeReadsPagesOnlyAsTheyAreNeeded() {
    stack.reply(200, "{'items':[{'key':['a b',null],'value':'0.3'}],'cursor':'1'}");
    stack.reply(200, "{'items':[],'cursor':'2'}");
    stack.reply(200, "{'items':[{'key':['a b','x'],'value':'1'}],'cursor':'3'}");

    assertThat(
            tine.range("s", BigDecimal.class, "a b").from("+").to("z").stream().limit(2).toList())
        .containsExactly(
            new Range.Entry<>(Arrays.asList("a b", null), new BigDecimal("0.3")),
            new Range.Entry<>(List.of("a b", "x"), BigDecimal.ONE));

    String first = "/state/s/range?prefix=a%20b&from=%2B&to=z";
    assertThat(stack.requests)
        .map(Request::target)
        .containsExactly(first, first + "&cursor=1", first + "&cursor=2");
  }

  @Test
  void aRangeWithNoPrefixIsAnExport() {
    stack.reply(200, "{'items':[{'key':'a','value':1}],'cursor':null}");

    assertThat(tine.range("s", Long.class).inWindow("2026-03").stream())
        .containsExactly(new Range.Entry<>(List.of("a"), 1L));
    assertThat(stack.requests.get(0).target()).isEqualTo("/state/s/export?window=2026-03");
  }

  @Test
  void aKeyThatHasOverflowedIsNamedAndNeverReadAsNoValue() {
    stack.reply(200, "{'items':[{'key':'big','value':null,'error':'It overflows.'}]}");

    assertThatThrownBy(() -> tine.range("s", Long.class).stream().toList())
        .isInstanceOf(TineClientException.class)
        .hasMessageContainingAll("big", "It overflows.");
  }

  @Test
  void itSignsOnlyWithARegion() {
    stack.reply(200, "[]").reply(200, "[]");

    TineClient.of(stack.url()).execute("f", "");
    TineClient.of(stack.url(), "eu-west-1", () -> AwsBasicCredentials.create("id", "key"))
        .execute("f", "");

    assertThat(stack.requests.get(0).headers()).doesNotContainKey("Authorization");
    assertThat(stack.requests.get(1).headers().getFirst("Authorization"))
        .contains("/eu-west-1/execute-api/");
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost:8080", "/drpc", "http://127.0.0.1:8080?stage=live"})
  void whatIsNoUrlOfAStackIsRefusedAtOnce(String url) {
    assertThatIllegalArgumentException().isThrownBy(() -> TineClient.of(URI.create(url)));
  }
}
