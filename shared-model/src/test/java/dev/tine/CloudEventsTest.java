package dev.tine;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CloudEventsTest {
  private record Use(long tokens, BigDecimal price) {}

  private final Decoder<CloudEvent<Use>> decoder = Decoders.cloudEvents(Use.class);

  private static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }

  private static byte[] event(String more) {
    return bytes("{'specversion':'1.0','id':'1','source':'/app','type':'use'" + more + "}");
  }

  private static String base64(String data) {
    return ",'data_base64':'" + Base64.getEncoder().encodeToString(bytes(data)) + "'";
  }

  @Test
  void anEventHasItsAttributesAndExactData() {
    CloudEvent<Use> event =
        decoder.decode(
            event(
                ",'subject':'acme','time':'2026-03-01T12:00:00+02:00','retry':2,"
                    + "'data':{'tokens':9007199254740993,'price':0.10000000000000000001}"));

    assertThat(event)
        .extracting(CloudEvent::id, CloudEvent::source, CloudEvent::type, CloudEvent::subject)
        .containsExactly("1", "/app", "use", "acme");
    assertThat(event.time()).isEqualTo(Instant.parse("2026-03-01T10:00:00Z"));
    assertThat(event.attribute("retry")).contains("2");
    assertThat(event.data())
        .isEqualTo(new Use(9007199254740993L, new BigDecimal("0.10000000000000000001")));
  }

  @Test
  void whatAnEventMayLeaveOutIsNamedOnlyWhenItIsAskedFor() {
    CloudEvent<Use> event = decoder.decode(event(",'subject':null"));

    assertThat(event.hasData()).isFalse();
    assertThat(event.attribute("subject")).isEmpty();
    assertThatThrownBy(event::subject).hasMessage("The CloudEvent has no 'subject'.");
    assertThatThrownBy(event::time).hasMessage("The CloudEvent has no 'time'.");
    assertThatThrownBy(event::data).hasMessage("The CloudEvent has no 'data'.");
  }

  @Test
  void noSourceAndIdRunIntoThoseOfAnotherEvent() {
    CloudEvent<Use> one = new CloudEvent<>(Map.of("source", "a:b", "id", "c", "type", "t"), null);
    CloudEvent<Use> two = new CloudEvent<>(Map.of("source", "a", "id", "b:c", "type", "t"), null);

    // Event ids are stored under this text, so it must never change.
    assertThat(one.identity()).isEqualTo("3:a:b:c");
    assertThat(two.identity()).isEqualTo("1:a:b:c");
  }

  @Test
  void dataInBase64IsReadAsTheTypeAsks() {
    assertThat(decoder.decode(event(base64("{'tokens':3}"))).data().tokens()).isEqualTo(3);
    assertThat(Decoders.cloudEvents(String.class).decode(event(base64("é"))).data()).isEqualTo("é");
    assertThat(Decoders.cloudEvents(byte[].class).decode(event(base64("ab"))).data())
        .containsExactly('a', 'b');
  }

  @Test
  void theTimeMayBeANumberOnceItsUnitIsKnown() {
    assertThat(
            Decoders.cloudEvents(Use.class, Times.epoch(TimeUnit.SECONDS))
                .decode(event(",'time':1775001599.9999999"))
                .time())
        .isEqualTo(Instant.parse("2026-03-31T23:59:59.9999999Z"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ,'data':{'tokens':1.5}             | Field 'data.tokens' must be a whole number of 64 bits.
          ,'data':{}                         | Field 'data.tokens' is missing or null.
          ,'data':7                          | Field 'data' must be a JSON object.
          ,'time':'2026-03-01T10:00:00'      | Field 'time' must be a time with an offset
          ,'time':''                         | Field 'time'
          ,'subject':['a']                   | attribute 'subject' must be text
          ,'data_base64':'!'                 | data cannot be read
          ,'data_base64':'e30=','data':{}    | has both
          """)
  void aBadEventIsRefusedWithItsCause(String more, String cause) {
    assertThatThrownBy(() -> decoder.decode(event(more)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void otherJsonIsNotAnEvent() {
    assertThatThrownBy(() -> decoder.decode(bytes("{'id':'1','source':'s','type':'t'}")))
        .hasMessageContaining("not a CloudEvent of version 1.0");
    assertThatThrownBy(() -> decoder.decode(bytes("{'specversion':'1.0','id':'1','type':'t'}")))
        .hasMessage("The CloudEvent has no 'source'.");
  }

  /** Stored event ids hold a hash of these bytes, so they must never change. */
  @Test
  void theCanonicalFormIsFixedAndIgnoresHowTheEventTravelled() {
    byte[] canonical =
        decoder.canonical(event(",'retry':2,'time':'2026-03-01T10:00:00Z','data':{'tokens':3.0}"));

    assertThat(canonical)
        .asString(US_ASCII)
        .isEqualTo(
            """
            {"data":{"tokens":3},"id":"1","retry":"2","source":"/app","specversion":"1.0",\
            "time":"2026-03-01T10:00:00Z","type":"use"}\
            """);
    assertThat(
            decoder.canonical(
                event(
                    ",'retry':'2','time':'2026-03-01T11:00:00.000+01:00','subject':null,"
                        + "'datacontenttype':'application/json'"
                        + base64("{'tokens':3}"))))
        .isEqualTo(canonical);
  }

  @Test
  void aDamagedEventIsReadOrRefusedInOneShortSentence() {
    byte[] record = event(",'time':'2026-03-01T10:00:00Z','data':{'tokens':1,'price':0.5e1}");

    assertThat(Damage.refusals(record, decoder::decode))
        .isNotEmpty()
        .allMatch(cause -> cause.length() < 250);
  }
}
