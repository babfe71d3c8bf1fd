package dev.tine.cdk;

import static dev.tine.cdk.Fixtures.only;
import static dev.tine.cdk.Fixtures.properties;
import static dev.tine.cdk.Fixtures.text;
import static dev.tine.cdk.Fixtures.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.definition.internal.Sweep;
import dev.tine.definition.internal.Variables;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.services.iam.User;

class OutboxTest {
  private final Stack stack = Fixtures.stack();
  @TempDir Path folder;

  private TineService.Builder withOutbox() throws IOException {
    return TineService.Builder.create(stack, "Tine", Fixtures.withOutbox(Fixtures.jvm(folder, 4)));
  }

  @Test
  void ingestAloneSendsToAQueueThatOutlivesTheStackAndIsSweptEachMinute() throws IOException {
    withOutbox().build().outboxQueue().grantConsumeMessages(new User(stack, "Mailer"));
    JsonNode template = Fixtures.template(stack);
    JsonNode rule = only(template, "Events::Rule", "");

    assertThat(text(only(template, "Lambda::Function", "Ingest").findPath(Variables.OUTBOX_QUEUE)))
        .isEqualTo("<TineOutboxQueue>");
    assertThat(only(template, "IAM::Policy", "Ingest").findPath("Statement"))
        .filteredOn(statement -> texts(statement.get("Resource")).contains("<TineOutboxQueue>"))
        .flatMap(statement -> texts(statement.get("Action")))
        .containsExactly("sqs:SendMessage");
    assertThat(only(template, "IAM::Policy", "Query").toString()).doesNotContain("sqs:");
    assertThat(only(template, "IAM::Policy", "Mailer").toString()).contains("sqs:ReceiveMessage");
    assertThat(
            Fixtures.resources(template, "SQS::Queue", "")
                .get(0)
                .get("UpdateReplacePolicy")
                .asText())
        .isEqualTo("Retain");
    assertThat(rule.get("ScheduleExpression").asText()).isEqualTo("rate(1 minute)");
    assertThat(rule.get("State").asText()).isEqualTo("ENABLED");
    assertThat(rule.at("/Targets/0/Input").asText()).isEqualTo(Sweep.EVENT);
    assertThat(text(rule.at("/Targets/0/Arn"))).isEqualTo("<TineIngestAliaslive>");
    JsonNode permission = only(template, "Lambda::Permission", "Sweep");
    assertThat(permission.get("Principal").asText()).isEqualTo("events.amazonaws.com");
    assertThat(text(permission.get("SourceArn"))).isEqualTo("<TineSweep>");
    assertThat(text(permission.get("FunctionName"))).isEqualTo("<TineIngestAliaslive>");
  }

  @Test
  void aTopologyThatSweepsHasTheTimerEvenWithNoOutbox() throws IOException {
    TineService.Builder.create(stack, "Tine", Fixtures.withSweeps(Fixtures.jvm(folder, 4))).build();
    JsonNode template = Fixtures.template(stack);

    assertThat(only(template, "Events::Rule", "").at("/Targets/0/Input").asText())
        .isEqualTo(Sweep.EVENT);
    assertThat(properties(template, "SQS::Queue")).isEmpty();
  }

  @Test
  void aPauseStopsTheSweep() throws IOException {
    withOutbox().paused(true).build();

    assertThat(only(Fixtures.template(stack), "Events::Rule", "").get("State").asText())
        .isEqualTo("DISABLED");
  }

  @Test
  void aTopologyWithNoOutboxAndNoHistoryHasNoQueueAndNoSchedule() throws IOException {
    TineService service =
        TineService.Builder.create(stack, "Tine", Fixtures.jvm(folder, 4)).build();
    JsonNode template = Fixtures.template(stack);

    assertThat(properties(template, "SQS::Queue")).isEmpty();
    assertThat(properties(template, "Events::Rule")).isEmpty();
    assertThat(template.findValues(Variables.OUTBOX_QUEUE)).isEmpty();
    assertThatThrownBy(service::outboxQueue).hasMessageContaining("emitWhen");
  }
}
