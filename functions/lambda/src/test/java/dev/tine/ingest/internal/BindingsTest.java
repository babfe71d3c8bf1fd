package dev.tine.ingest.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingsTest {
  private static final String KINESIS = "arn:aws:kinesis:us-east-1:000000000000:stream/";
  private static final List<String> STREAMS = List.of("a", "b");

  @Test
  void anyBindingsSendEachSourceToItsStream() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      Map<String, String> bound = new LinkedHashMap<>();
      StringJoiner text = new StringJoiner(random.nextBoolean() ? "," : " ,\n");
      for (String name : List.of("s", "s.2", "consumer", "stream")) {
        String stream = STREAMS.get(random.nextInt(2));
        bound.put(KINESIS + name, stream);
        text.add(KINESIS + name + (random.nextBoolean() ? "/consumer/c:17=" : " = ") + stream);
      }

      Bindings bindings = new Bindings(text.toString(), STREAMS);

      assertThat(bound)
          .as("seed %d", seed)
          .allSatisfy((arn, stream) -> assertThat(bindings.streamOf(arn)).isEqualTo(stream));
    }
  }

  @Test
  void anUnboundSourceFeedsTheOnlyStreamAndIsAnErrorAmongSeveral() {
    assertThat(new Bindings("", List.of("a")).streamOf(KINESIS + "s")).isEqualTo("a");
    assertThatThrownBy(() -> new Bindings("", STREAMS).streamOf(KINESIS + "s"))
        .hasMessageContainingAll(KINESIS + "s=STREAM", "TINE_SOURCES", "a, b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          arn:q           | is not of the form ARN=stream
          a=arn:q         | is not of the form ARN=stream
          arn:q=c         | names none of the topology's streams: a, b
          arn:q=a,arn:q=b | feeds 'a' already
          """)
  void bindingsThatCouldMisrouteRecordsAreRefused(String text, String cause) {
    assertThatThrownBy(() -> new Bindings(text, STREAMS))
        .hasMessageContainingAll("TINE_SOURCES", cause);
  }
}
