package dev.tine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.tine.internal.Limits;
import dev.tine.testing.LocalDriver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a message from a source holds, for each kind of decoder and envelope. */
class FramingTest {
  private static final String LOGS =
      "{'messageType':'DATA_MESSAGE','logEvents':[{'id':'1','message':'%s'}]}";

  private record Use(long n) {}

  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  private record Pair(long a, long b) {}

  private record Batch(List<Long> all) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Batch {}
  }

  @JsonDeserialize(using = Length.Reader.class)
  record Length(int of) {
    static final class Reader extends JsonDeserializer<Length> {
      @Override
      public Length deserialize(JsonParser in, DeserializationContext context) throws IOException {
        return new Length(context.readTree(in).size());
      }
    }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)
  @JsonSubTypes(@JsonSubTypes.Type(Tagged.class))
  private interface TaggedInArray {}

  private record Tagged(long n) implements TaggedInArray {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
  @JsonSubTypes(@JsonSubTypes.Type(Named.class))
  private interface TaggedByField {}

  private record Named(long n) implements TaggedByField {}

  /** The records that reached the state, each as often as it did, and the dead letters' bytes. */
  private record Result(List<String> applied, List<String> dead) {}

  private static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }

  private static Result feed(Decoder<?> decoder, byte[] message, Envelope... envelopes) {
    Topology topology = new Topology("t");
    Source<?> source = topology.newStream("s", decoder);
    Arrays.stream(envelopes).forEach(source::unwrap);
    State<String, Long> seen =
        source
            .groupBy(record -> record instanceof long[] all ? Arrays.toString(all) : "" + record)
            .persistentAggregate("seen", Aggregators.count());
    LocalDriver driver = new LocalDriver(topology);
    driver.feedBytes("s", List.of(message));
    List<String> applied = new ArrayList<>();
    driver.state(seen).forEach((key, n) -> applied.addAll(Collections.nCopies(n.intValue(), key)));
    return new Result(
        applied.stream().sorted().toList(),
        driver.deadLetters().stream().map(letter -> letter.record().replace('"', '\'')).toList());
  }

  private static Result feed(Class<?> type, String message, Envelope... envelopes) {
    return feed(Decoders.json(type), bytes(message), envelopes);
  }

  private static Result applied(String... records) {
    return new Result(List.of(records), List.of());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'n':1},{'n':2}]",
        "{'n':1}{'n':2}",
        "{'n':1}\r\n{'n':2}\r\n",
        "\uFEFF[\n  {\n    'n': 1\n  },\n  {\n    'n': 2\n  }\n]\n",
        "[]\n[{'n':1}]{\n'n':2}"
      })
  void aMessageHoldsRecordsInAnyFraming(String message) {
    assertThat(feed(Use.class, message)).isEqualTo(applied("Use[n=1]", "Use[n=2]"));
  }

  @Test
  void anEmptyArrayHoldsNothingAndAnEmptyMessageIsADeadLetter() {
    assertThat(feed(Use.class, " [] ")).isEqualTo(applied());
    assertThat(feed(Use.class, " ").dead()).containsExactly(" ");
  }

  @Test
  void aBadElementIsADeadLetterByItself() {
    assertThat(feed(Use.class, "[{'n':1},{'n':'x'},null,[{'n':9}],{'n':2}]"))
        .isEqualTo(
            new Result(
                List.of("Use[n=1]", "Use[n=2]"), List.of("{'n':'x'}", "null", "[[{'n':9}]]")));
  }

  @Test
  void manyLinesWithNoJsonAreOneDeadLetterAndSoHoldUpNoSource() {
    String trace = "Exception\n" + "at some.Method\n".repeat(30);

    assertThat(feed(Use.class, trace).dead()).containsExactly(trace);
  }

  @Test
  void aMessageWithTooManyRecordsIsOneDeadLetter() {
    assertThat(feed(Use.class, "{'n':1}".repeat(Limits.RECORDS_PER_MESSAGE)).applied())
        .hasSize(Limits.RECORDS_PER_MESSAGE);
    Result tooMany = feed(Use.class, "{'n':1}".repeat(Limits.RECORDS_PER_MESSAGE + 1));

    assertThat(tooMany.applied()).isEmpty();
    assertThat(tooMany.dead()).hasSize(1);
  }

  @Test
  void aTypeThatCanBeAnArrayGetsItsArraysWhole() {
    assertThat(feed(List.class, "[1,2][]")).isEqualTo(applied("[1, 2]", "[]"));
    assertThat(feed(long[].class, "[1,\n2]")).isEqualTo(applied("[1, 2]"));
    assertThat(feed(JsonNode.class, "[1,2]{}")).isEqualTo(applied("[1,2]", "{}"));
    assertThat(feed(Object.class, "[1,2]")).isEqualTo(applied("[1, 2]"));
    assertThat(feed(Pair.class, "[1,2]")).isEqualTo(applied("Pair[a=1, b=2]"));
    assertThat(feed(Batch.class, "[1,2]")).isEqualTo(applied("Batch[all=[1, 2]]"));
    assertThat(feed(Length.class, "[1,2]")).isEqualTo(applied("Length[of=2]"));
    assertThat(feed(TaggedInArray.class, "['Tagged',{'n':1}]")).isEqualTo(applied("Tagged[n=1]"));
  }

  @Test
  void aTypeThatCannotBeAnArrayGetsItsElements() {
    assertThat(feed(Map.class, "[{'a':1},{}]")).isEqualTo(applied("{a=1}", "{}"));
    assertThat(feed(Long.class, "[1,2]\n3")).isEqualTo(applied("1", "2", "3"));
    assertThat(feed(TaggedByField.class, "[{'kind':'Named','n':1}]"))
        .isEqualTo(applied("Named[n=1]"));
  }

  @Test
  void textAndADecoderOfOnesOwnGetTheMessageAsItCame() {
    Decoder<Integer> own = record -> record.length;

    assertThat(feed(Decoders.text(), bytes("[1,2]\n{}"))).isEqualTo(applied("[1,2]\n{}"));
    assertThat(feed(own, bytes("[1,22]\n{}"))).isEqualTo(applied("9"));
    assertThat(feed(own, bytes("[1,22]\n{ }"), Envelopes.json())).isEqualTo(applied("1", "2", "3"));
  }

  @Test
  void anArrayEnvelopeOfOnesOwnStillGetsTheArray() {
    Decoder<JsonNode> trees = Decoders.json(JsonNode.class);
    Envelope allButTheFirst =
        message ->
            trees.decode(message).valueStream().skip(1).map(e -> bytes(e.toString())).toList();

    assertThat(feed(Use.class, "[{'n':0},{'n':1},{'n':2}]", allButTheFirst))
        .isEqualTo(applied("Use[n=1]", "Use[n=2]"));
  }

  @Test
  void whatAnEnvelopeHoldsMayHaveAnyFramingAndOneBadDocumentSparesTheOthers() {
    String notification = "{'Type':'Notification','Message':'[{\\'n\\':1},{\\'n\\':2}]'}";

    assertThat(feed(Use.class, notification + "{'n':7}" + notification, Envelopes.sns()))
        .isEqualTo(
            new Result(
                List.of("Use[n=1]", "Use[n=1]", "Use[n=2]", "Use[n=2]"), List.of("{'n':7}")));
  }

  @Test
  void logDeliveriesThatFirehoseHasJoinedEachCountZippedOrNot() throws IOException {
    List<String> documents =
        List.of(LOGS.formatted("a"), "{'messageType':'CONTROL_MESSAGE'}", LOGS.formatted("b"));
    ByteArrayOutputStream members = new ByteArrayOutputStream();
    for (String document : documents) {
      try (GZIPOutputStream member = new GZIPOutputStream(members)) {
        member.write(bytes(document));
      }
    }

    for (byte[] message : List.of(members.toByteArray(), bytes(String.join("", documents)))) {
      assertThat(feed(Decoders.text(), message, Envelopes.cloudWatchLogs()))
          .isEqualTo(applied("a", "b"));
      assertThat(Envelopes.cloudWatchLogEvents().open(message)).hasSize(2);
    }
  }
}
