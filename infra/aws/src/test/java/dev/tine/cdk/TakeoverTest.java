package dev.tine.cdk;

import static dev.tine.cdk.Fixtures.only;
import static dev.tine.cdk.Fixtures.properties;
import static dev.tine.cdk.Fixtures.resources;
import static dev.tine.cdk.Fixtures.text;
import static dev.tine.cdk.Fixtures.texts;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.definition.internal.Variables;
import dev.tine.internal.describe.TopologyDescription;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awscdk.Stack;

/** New code gets no records, requests or timer until it has passed the check. */
class TakeoverTest {
  @TempDir Path project;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyCallerUsesAnAliasThatMovesOnlyAfterTheCheck(boolean rest) throws IOException {
    Stack stack = Fixtures.stack();
    TineService service =
        TineService.Builder.create(stack, "Tine", Fixtures.withSweeps(Fixtures.jvm(project, 4)))
            .restApi(rest)
            .build();
    service.addKinesisSource("events");
    service.addQueueSource("refunds");
    JsonNode template = Fixtures.template(stack);

    Map.Entry<String, JsonNode> check =
        template
            .get("Resources")
            .propertyStream()
            .filter(one -> one.getValue().get("Type").asText().equals("Custom::Trigger"))
            .findAny()
            .orElseThrow();
    JsonNode call = check.getValue().get("Properties");
    assertThat(text(call.get("HandlerArn"))).startsWith("<TineQueryCurrentVersion");
    assertThat(call.get("InvocationType").asText()).isEqualTo("RequestResponse");
    assertThat(call.get("ExecuteOnHandlerChange").asBoolean()).isTrue();
    assertThat(resources(template, "Lambda::Alias", ""))
        .hasSize(2)
        .allSatisfy(alias -> assertThat(texts(alias.get("DependsOn"))).contains(check.getKey()));

    List<JsonNode> called = new ArrayList<>(template.findValues("IntegrationUri"));
    called.addAll(template.findValues("Uri"));
    called.add(only(template, "Events::Rule", "Sweep").at("/Targets/0/Arn"));
    for (String type : List.of("Lambda::EventSourceMapping", "Lambda::Permission")) {
      properties(template, type).forEach(one -> called.add(one.get("FunctionName")));
    }
    assertThat(called)
        .hasSizeGreaterThan(6)
        .map(Fixtures::text)
        .allMatch(target -> target.matches(".*<Tine(Ingest|Query)Aliaslive>.*"));
    assertThat(
            text(
                only(template, "Lambda::Function", "Ingest")
                    .at("/Environment/Variables/" + Variables.UNDELIVERED)))
        .isEqualTo("<TineeventskinesisSkipped>,<TinerefundssqsUndelivered>");
  }

  @Test
  void aRenamedStreamKeepsItsSources() throws IOException {
    File file =
        Fixtures.jvm(project, 4).resolve("target").resolve(TopologyDescription.FILE).toFile();
    ObjectNode description = (ObjectNode) Fixtures.JSON.readTree(file);
    description.withArray("inputs").addObject().put("stream", "events").put("storedAs", "first");
    Fixtures.JSON.writeValue(file, description);
    Stack stack = Fixtures.stack();

    TineService.Builder.create(stack, "Tine", project).build().addKinesisSource("events");

    assertThat(resources(Fixtures.template(stack), "Kinesis::Stream", "Tinefirstkinesis"))
        .hasSize(1);
  }
}
