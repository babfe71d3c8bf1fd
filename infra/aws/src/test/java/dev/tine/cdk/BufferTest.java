package dev.tine.cdk;

import static dev.tine.cdk.Fixtures.only;
import static dev.tine.cdk.Fixtures.text;
import static dev.tine.cdk.Fixtures.texts;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.definition.internal.Variables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awscdk.Stack;

class BufferTest {
  private final Stack stack = Fixtures.stack();
  @TempDir Path folder;

  private TineService service(boolean restApi) throws IOException {
    return TineService.Builder.create(stack, "Tine", Fixtures.jvm(folder, 4))
        .restApi(restApi)
        .build();
  }

  /** Each way in which ingest may write to a source of the stream "events". */
  private static List<String> writes(JsonNode template) {
    return only(template, "IAM::Policy", "Ingest")
        .findPath("Statement")
        .valueStream()
        .flatMap(
            statement ->
                texts(statement.get("Action")).stream()
                    .map(action -> action + " " + texts(statement.get("Resource"))))
        .filter(right -> right.matches("(kinesis:Put|sqs:Send).*") && !right.contains("Skipped"))
        .toList();
  }

  private static String buffers(JsonNode template) {
    assertThat(template.findValues(Variables.BUFFERS)).hasSize(1);
    return text(only(template, "Lambda::Function", "Ingest").findPath(Variables.BUFFERS));
  }

  @Test
  void ingestMayPutRecordsInTheFirstSourceAlone() throws IOException {
    TineService service = service(false);
    service.addKinesisSource("events");
    service.addQueueSource("events");
    service.addBuffer("events");
    service.addBuffer("events");
    JsonNode template = Fixtures.template(stack);

    assertThat(buffers(template)).isEqualTo("events=<TineeventskinesisStream>");
    assertThat(writes(template)).containsExactly("kinesis:PutRecords [<TineeventskinesisStream>]");
    assertThat(only(template, "IAM::Policy", "Query").toString()).doesNotContain("kinesis:");
  }

  @Test
  void aFifoQueueIsPassedOver() throws IOException {
    TineService service = service(false);
    service.addFifoQueueSource("events");
    service.addQueueSource("events");
    service.addBuffer("events");
    JsonNode template = Fixtures.template(stack);

    assertThat(buffers(template)).isEqualTo("events=<TineeventssqsQueue>");
    assertThat(writes(template)).containsExactly("sqs:SendMessage [<TineeventssqsQueue>]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStackThatAsksForNoBufferHasNoRouteVariableOrRight(boolean restApi) throws IOException {
    TineService service = service(restApi);
    service.addKinesisSource("events");
    service.addQueueSource("events");
    JsonNode template = Fixtures.template(stack);

    assertThat(template.toString()).doesNotContainIgnoringCase("buffer");
    assertThat(writes(template)).isEmpty();
  }
}
