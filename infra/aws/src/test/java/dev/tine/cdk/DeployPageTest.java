package dev.tine.cdk;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.services.iam.User;
import software.amazon.awscdk.services.sns.Topic;
import software.amazon.awscdk.services.sqs.Queue;

/** Runs the example in docs/deploy.md. */
class DeployPageTest {
  @Test
  void theExampleLetsTheProducerUseKinesisAndHttp(@TempDir Path project) throws IOException {
    Fixtures.jvm(project, 4);
    Stack stack = Fixtures.stack();
    Topic pager = new Topic(stack, "Pager");
    Queue existingQueue = new Queue(stack, "Refunds");
    User producer = new User(stack, "Producer");
    User billing = new User(stack, "Billing");
    User operator = new User(stack, "Operator");

    TineService service =
        TineService.Builder.create(stack, "Usage", project)
            .alarmTopic(pager)
            .throttle(100, 200)
            .build();

    service.addKinesisSource("events").grantWrite(producer);
    service.addQueueSource("refunds", existingQueue);

    service.grantIngest(producer);
    service.grantQuery(billing);
    service.grantDeadLetters(operator);

    JsonNode template = Fixtures.template(stack);
    assertThat(Fixtures.only(template, "IAM::Policy", "Producer").findValues("Action"))
        .flatMap(Fixtures::texts)
        .contains("kinesis:PutRecords", "execute-api:Invoke");
    assertThat(Fixtures.text(template.findPath("TINE_SOURCES")))
        .isEqualTo("<UsageeventskinesisStream>=events,<Refunds>=refunds");
  }

  /** The checkout has no cdk.json, so the CDK's own command would find no app and no account. */
  @Test
  void everyCdkCommandOnThePageNamesAnApp() throws IOException {
    String page = Files.readString(Path.of("../../docs/deploy.md"));

    assertThat(page).doesNotContain("npx aws-cdk");
    assertThat(page.lines().filter(line -> line.startsWith("infra/aws/cdk ")))
        .anyMatch(command -> command.contains(" bootstrap "))
        .allMatch(command -> command.contains("-c topology="));
  }
}
