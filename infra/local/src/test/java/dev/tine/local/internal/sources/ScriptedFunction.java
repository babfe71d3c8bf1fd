package dev.tine.local.internal.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.local.internal.http.Wire;
import dev.tine.local.internal.runtime.Invoker;
import dev.tine.local.internal.runtime.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Stands in for ingest: notes each batch, and answers as a test tells it to. */
final class ScriptedFunction implements Invoker {
  static final Result SUCCESS = new Result(Result.Kind.REPLIED, "{\"batchItemFailures\":[]}");
  static final Result ERROR = new Result(Result.Kind.FAILED, "{\"errorMessage\":\"Bad deploy.\"}");

  final List<JsonNode> batches = new CopyOnWriteArrayList<>();
  volatile Function<JsonNode, Result> answer = records -> SUCCESS;

  static Result failing(String id) {
    return new Result(
        Result.Kind.REPLIED, "{\"batchItemFailures\":[{\"itemIdentifier\":\"" + id + "\"}]}");
  }

  @Override
  public Result invoke(byte[] event) {
    assertThat(event.length).isLessThanOrEqualTo(Result.PAYLOAD_BYTES);
    try {
      JsonNode records = Wire.JSON.readTree(event).path("Records");
      batches.add(records);
      return answer.apply(records);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The texts of each batch so far. */
  List<List<String>> texts() {
    List<List<String>> texts = new ArrayList<>();
    for (JsonNode batch : batches) {
      List<String> bodies = new ArrayList<>(batch.findValuesAsText("body"));
      batch
          .findValuesAsText("data")
          .forEach(data -> bodies.add(new String(Base64.getDecoder().decode(data), UTF_8)));
      texts.add(bodies);
    }
    return texts;
  }
}
