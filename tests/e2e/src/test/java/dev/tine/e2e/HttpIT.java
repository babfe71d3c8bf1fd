package dev.tine.e2e;

import static dev.tine.e2e.RunningStack.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.local.internal.http.Wire;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The routes, through the local gateway and the packaged functions. */
@Shares("wordcount")
class HttpIT {
  private static final String SENTENCES = "/streams/sentences";

  private final RunningStack stack;
  private final String word = Words.unused();

  HttpIT(RunningStack stack) {
    this.stack = stack;
  }

  @Test
  void drpcRepliesWithTuplesByEachOfItsRoutes() {
    String absent = Words.unused();
    json(stack.post(SENTENCES, word + " " + word));

    assertThat(stack.get("/drpc/words/" + word + "%20" + absent).body()).isEqualTo("[[2]]");
    assertThat(stack.post("/drpc/words", word + " " + word).body()).isEqualTo("[[4]]");
    assertThat(stack.post("/drpc/words", absent).body()).isEqualTo("[[0]]");
    assertThat(stack.get("/drpc/words").body()).isEqualTo("[[0]]");
    assertThat(stack.get("/state/counts?key=" + word + "&key=" + absent).body())
        .isEqualTo("{\"%s\":2,\"%s\":null}", word, absent);
  }

  @Test
  void anUnknownFunctionIsA404ThatListsTheKnownOnes() {
    HttpResponse<String> reply = stack.get("/drpc/word/x");

    assertThat(reply.statusCode()).isEqualTo(404);
    assertThat(json(reply.body()).path("detail").asText()).contains("words");
  }

  @Test
  void aKeyAppliesItsBodyOnceAndRefusesAnother() {
    String[] key = {"Idempotency-Key", Words.unused()};
    String body = String.join("\n", word, word, word);

    assertThat(stack.post(SENTENCES, body, key).body()).contains("\"applied\":3,\"duplicates\":0");
    assertThat(stack.post(SENTENCES, body, key).body()).contains("\"applied\":0,\"duplicates\":3");
    assertThat(stack.post(SENTENCES, word, key).statusCode()).isEqualTo(422);
    assertThat(Words.total(stack, word)).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#", "|", "/", "/../", "\\", "%", "%41", "+", ",", "&key=", "?", ";", "\"", "[\"a\"]", "é",
        "語", "𝄞"
      })
  void aKeyIsOnlyEverText(String mark) {
    String key = mark + word + mark;
    json(stack.post(SENTENCES, key));

    assertThat(json(stack.get("/state/counts?key=" + Words.encoded(key))).path(key).asLong())
        .isOne();
    assertThat(stack.get("/drpc/words/" + Words.encoded(key)).body()).isEqualTo("[[1]]");
    assertThat(Words.total(stack, word)).isZero();
  }

  @Test
  void aByteOrderMarkCarriageReturnsAndBlankLinesChangeNoCount() {
    String body = "\ufeff%1$s\r\n \r\n\r\n\t%1$s %1$s\r\n".formatted(word);

    assertThat(json(stack.post(SENTENCES, body)).path("applied").asInt()).isEqualTo(2);
    assertThat(Words.total(stack, word)).isEqualTo(3);
  }

  @Test
  void aPageFromAnotherOriginCanNeitherSendNorInvoke() {
    RawEvents events = new RawEvents(stack, "sentences");
    String event = Wire.JSON.valueToTree(Map.of("Records", events.records(1, 1, word))).toString();
    String[] foreign = {"Origin", "https://elsewhere.example"};

    assertThat(stack.post(SENTENCES, word, foreign).statusCode()).isEqualTo(403);
    assertThat(stack.post(RawEvents.INGEST, event, foreign).statusCode()).isEqualTo(403);
    assertThat(Words.total(stack, word)).isZero();

    json(stack.post(SENTENCES, word, "Origin", stack.url().toString()));
    assertThat(Words.total(stack, word)).isOne();
  }
}
