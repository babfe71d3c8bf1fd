package dev.tine.cdk;

import static dev.tine.cdk.Fixtures.only;
import static dev.tine.cdk.Fixtures.properties;
import static dev.tine.cdk.Fixtures.resources;
import static dev.tine.cdk.Fixtures.text;
import static dev.tine.cdk.Fixtures.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.definition.internal.Metric;
import dev.tine.definition.internal.Role;
import dev.tine.definition.internal.TableActions;
import dev.tine.internal.store.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.services.sns.Topic;
import software.amazon.awscdk.services.sqs.Queue;

class TineServiceTest {
  private static Path project;
  private static JsonNode template;

  @BeforeAll
  static void synthesize(@TempDir Path folder) throws IOException {
    project = Fixtures.jvm(folder, 8);
    Stack stack = Fixtures.stack();
    TineService service =
        TineService.Builder.create(stack, "Tine", project)
            .alarmTopic(new Topic(stack, "Pager"))
            .build();
    service.addKinesisSource("events");
    service.addQueueSource("events");
    service.addFifoQueueSource("refunds");
    template = Fixtures.template(stack);
  }

  @Test
  void tablesAreOnDemandEncryptedRecoverableAndOutliveTheStack() {
    assertThat(resources(template, "DynamoDB::Table", ""))
        .hasSize(2)
        .allSatisfy(
            table -> {
              JsonNode is = table.get("Properties");
              assertThat(is.get("KeySchema").findValuesAsText("AttributeName"))
                  .containsExactly("pk", "sk");
              assertThat(is.get("BillingMode").asText()).isEqualTo("PAY_PER_REQUEST");
              assertThat(is.at("/TimeToLiveSpecification/AttributeName").asText()).isEqualTo("ttl");
              assertThat(
                      List.of(
                          "SSEEnabled", "PointInTimeRecoveryEnabled", "DeletionProtectionEnabled"))
                  .allMatch(setting -> is.findPath(setting).asBoolean());
              assertThat(table.get("DeletionPolicy").asText()).isEqualTo("Retain");
              assertThat(table.get("UpdateReplacePolicy").asText()).isEqualTo("Retain");
            });
  }

  @Test
  void logicalIdsOfWhatHoldsDataNeverChange() {
    assertThat(template.get("Resources").properties())
        .filteredOn(
            entry -> entry.getValue().get("Type").asText().matches(".*(Table|Bucket|Stream|Queue)"))
        .extracting(Map.Entry::getKey)
        .containsExactlyInAnyOrder(
            "TineState7B2733F0",
            "TineReceipts1C72E0B1",
            "TineFilesABEF3441",
            "TineeventskinesisStreamB0CE9436",
            "TineeventskinesisSkippedA00010F2",
            "TineeventssqsUndeliveredDA166CF7",
            "TineeventssqsQueue5CE4B1DE",
            "TinerefundssqsfifoUndeliveredC601180C",
            "TinerefundssqsfifoQueue2B069053");
  }

  @Test
  void shardsAreReadInOrderFromTheStartAndNeverSkippedOrBisected() {
    JsonNode mapping = only(template, "Lambda::EventSourceMapping", "eventskinesis");
    assertThat(mapping.get("StartingPosition").asText()).isEqualTo("TRIM_HORIZON");
    assertThat(mapping.get("ParallelizationFactor").asInt()).isEqualTo(1);
    assertThat(mapping.get("MaximumRetryAttempts").asInt()).isEqualTo(-1);
    assertThat(mapping.get("MaximumRecordAgeInSeconds").asInt()).isEqualTo(-1);
    assertThat(mapping.get("BisectBatchOnFunctionError").asBoolean()).isFalse();
    assertThat(mapping.get("BatchSize").asInt()).isEqualTo(10_000);
  }

  @Test
  void everyMappingHonoursPartialResponses() {
    assertThat(properties(template, "Lambda::EventSourceMapping"))
        .extracting(mapping -> mapping.at("/FunctionResponseTypes/0").asText())
        .hasSize(3)
        .containsOnly("ReportBatchItemFailures");
  }

  @Test
  void mappingsWaitForTheRightToRead() {
    assertThat(resources(template, "Lambda::Function", "Ingest").get(0).get("DependsOn").toString())
        .contains("IngestRoleDefaultPolicy");
  }

  @Test
  void aStreamKeepsItsRecordsPastAMonthlyClose() {
    JsonNode stream = only(template, "Kinesis::Stream", "eventskinesisStream");
    assertThat(stream.get("RetentionPeriodHours").asInt()).isEqualTo(36 * 24);
  }

  @Test
  void aQueueHidesMessagesForSixTimeoutsAndKeepsThemLong() {
    JsonNode queue = only(template, "SQS::Queue", "eventssqsQueue");
    int timeout = only(template, "Lambda::Function", "Ingest").get("Timeout").asInt();
    assertThat(queue.get("VisibilityTimeout").asInt()).isEqualTo(6 * timeout + 1).isEqualTo(721);
    assertThat(queue.get("MessageRetentionPeriod").asInt()).isEqualTo(14 * 86_400);
    assertThat(text(queue.at("/RedrivePolicy/deadLetterTargetArn")))
        .isEqualTo("<TineeventssqsUndelivered>");
    assertThat(queue.at("/RedrivePolicy/maxReceiveCount").asInt()).isEqualTo(100);
    assertThat(queue.has("FifoQueue")).isFalse();
  }

  @Test
  void aFifoQueueKeepsEqualRecordsAndHasNoWindow() {
    assertThat(resources(template, "SQS::Queue", "refunds"))
        .hasSize(2)
        .allMatch(queue -> queue.findPath("FifoQueue").asBoolean())
        .noneMatch(queue -> queue.findPath("ContentBasedDeduplication").asBoolean());
    JsonNode mapping = only(template, "Lambda::EventSourceMapping", "refunds");
    assertThat(mapping.get("BatchSize").asInt()).isEqualTo(10);
    assertThat(mapping.has("MaximumBatchingWindowInSeconds")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"1, 2", "16, 16"})
  void queueConcurrencyIsTheParallelismButNeverUnderLambdasMinimum(
      int parallelism, int expected, @TempDir Path folder) throws IOException {
    Stack stack = Fixtures.stack();
    TineService.Builder.create(stack, "Tine", Fixtures.jvm(folder, parallelism))
        .build()
        .addQueueSource("events");
    assertThat(Fixtures.template(stack).findPath("MaximumConcurrency").asInt()).isEqualTo(expected);
  }

  @Test
  void ingestIsToldItsTablesAndWhichStreamEachSourceFeeds() {
    JsonNode variables = only(template, "Lambda::Function", "Ingest").at("/Environment/Variables");
    assertThat(text(variables.get("QUARKUS_LAMBDA_HANDLER"))).isEqualTo("ingest");
    assertThat(text(variables.get("TINE_STATE_TABLE"))).isEqualTo("<TineState>");
    assertThat(text(variables.get("TINE_RECEIPTS_TABLE"))).isEqualTo("<TineReceipts>");
    assertThat(text(variables.get("TINE_SOURCES")))
        .isEqualTo(
            "<TineeventskinesisStream>=events,<TineeventssqsQueue>=events,"
                + "<TinerefundssqsfifoQueue>=refunds");
  }

  @Test
  void aKinesisSourceTurnsOnC2ForIngestAlone() {
    assertThat(jvmOptions(template, "Ingest"))
        .containsExactly("-XX:+TieredCompilation -XX:TieredStopAtLevel=4");
    assertThat(jvmOptions(template, "Query")).isEmpty();
  }

  @Test
  void aQueueLeavesIngestWithLambdasCompiler() {
    Stack stack = Fixtures.stack();
    TineService.Builder.create(stack, "Tine", project).build().addQueueSource("events");
    assertThat(jvmOptions(Fixtures.template(stack), "Ingest")).isEmpty();
  }

  @Test
  void anAppsOwnJvmOptionsAreKeptWhenASourceIsAddedLater() {
    Stack stack = Fixtures.stack();
    TineService service = TineService.Builder.create(stack, "Tine", project).build();
    service.ingestFunction().addEnvironment("JAVA_TOOL_OPTIONS", "-Xss2m");
    service.addKinesisSource("events");
    assertThat(jvmOptions(Fixtures.template(stack), "Ingest")).containsExactly("-Xss2m");
  }

  private static List<String> jvmOptions(JsonNode template, String function) {
    return only(template, "Lambda::Function", function).findValuesAsText("JAVA_TOOL_OPTIONS");
  }

  @Test
  void queryCanOnlyReadAndLog() {
    assertThat(only(template, "IAM::Role", "Query").has("ManagedPolicyArns")).isFalse();
    assertThat(only(template, "IAM::Policy", "Query").findValues("Action"))
        .flatMap(Fixtures::texts)
        .isNotEmpty()
        .allMatch(
            action ->
                action.matches("logs:.*|dynamodb:(BatchGetItem|Query)|s3:(GetObject|ListBucket)"));
  }

  @ParameterizedTest
  @CsvSource({
    "INGEST, Ingest, STATE, <TineState>",
    "INGEST, Ingest, RECEIPTS, <TineReceipts>",
    "QUERY, Query, STATE, <TineState>",
    "QUERY, Query, RECEIPTS, <TineReceipts>"
  })
  void aFunctionGetsExactlyTheSharedListOfCallsOnATable(
      Role role, String policy, Table table, String arn) {
    assertThat(only(template, "IAM::Policy", policy).at("/PolicyDocument/Statement"))
        .filteredOn(statement -> texts(statement.get("Resource")).contains(arn))
        .flatMap(statement -> texts(statement.get("Action")))
        .containsExactlyInAnyOrderElementsOf(
            TableActions.granted(role, table).stream().map("dynamodb:"::concat).toList());
  }

  @Test
  void logsExpire() {
    assertThat(properties(template, "Logs::LogGroup"))
        .extracting(group -> group.get("RetentionInDays").asInt())
        .containsExactly(30, 30, 30);
  }

  @Test
  void everyAlarmTellsTheTopicAndIsExplainedInTheManual() throws IOException {
    String manual = Files.readString(Path.of("../../docs/operations.md"));
    List<JsonNode> alarms = properties(template, "CloudWatch::Alarm");
    assertThat(alarms)
        .flatMap(alarm -> alarm.findValuesAsText("MetricName"))
        .containsOnly(
            "GetRecords.Success",
            "IncomingRecords",
            "Errors",
            "5xx",
            "DeadLetters",
            "MaintenanceFailures",
            "IteratorAge",
            "ApproximateAgeOfOldestMessage",
            "ApproximateNumberOfMessagesVisible");
    for (JsonNode alarm : alarms) {
      assertThat(texts(alarm.get("AlarmActions"))).containsExactly("<Pager>");
      String name = alarm.get("AlarmDescription").asText().replaceAll(".* See (\\w+) .*", "$1");
      assertThat(manual).contains("| `" + name + "` |");
    }
  }

  @Test
  void theDashboardShowsEveryPublishedMetricOfIngest() {
    String body = text(only(template, "CloudWatch::Dashboard", "").get("DashboardBody"));
    for (Metric metric : Metric.values()) {
      assertThat(body)
          .contains("[\"Tine\",\"" + metric.metricName() + "\",\"FunctionName\",\"<TineIngest>\"");
    }
  }

  @Test
  void aJvmPackageRunsOnJava() {
    JsonNode query = only(template, "Lambda::Function", "Query");
    assertThat(query.get("Runtime").asText()).isEqualTo("java21");
    assertThat(query.get("Handler").asText()).endsWith("QuarkusStreamHandler::handleRequest");
    assertThat(query.findPath("QUARKUS_LAMBDA_HANDLER").asText()).isEqualTo("query");
  }

  @ParameterizedTest
  @CsvSource({"0x3e, x86_64", "0xb7, arm64"})
  void aNativePackageRunsOnTheArchitectureOfItsBinary(
      int machine, String architecture, @TempDir Path folder) throws IOException {
    Stack stack = Fixtures.stack();
    byte[] binary = Fixtures.elf(machine, "GLIBC_2.2.5", "GLIBC_2.34", "GLIBC_2.9");
    TineService.Builder.create(stack, "Tine", Fixtures.withBootstrap(folder, binary)).build();
    assertThat(properties(Fixtures.template(stack), "Lambda::Function"))
        .filteredOn(is -> is.path("Description").asText().startsWith("Tine "))
        .allMatch(is -> is.at("/Environment/Variables/DISABLE_SIGNAL_HANDLERS").asBoolean())
        .extracting(is -> is.get("Runtime").asText() + " " + is.at("/Architectures/0").asText())
        .hasSize(2)
        .containsOnly("provided.al2023 " + architecture);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "cffaedfe0c000001000000000200000012000000b7000000"})
  void aBootstrapThatIsNoLinuxProgramIsRefused(String hex, @TempDir Path folder)
      throws IOException {
    Fixtures.withBootstrap(folder, HexFormat.of().parseHex(hex));
    assertThatThrownBy(TineService.Builder.create(Fixtures.stack(), "Tine", folder)::build)
        .hasMessageContaining("is not a Linux program");
  }

  @Test
  void aBootstrapThatNeedsANewerGlibcThanLambdasIsRefused(@TempDir Path folder) throws IOException {
    Fixtures.withBootstrap(folder, Fixtures.elf(0x3e, "GLIBC_2.34", "GLIBC_2.38", "GLIBC_2.4"));
    assertThatThrownBy(TineService.Builder.create(Fixtures.stack(), "Tine", folder)::build)
        .hasMessageContaining("needs glibc 2.38, and Lambda has 2.34");
  }

  @Test
  void aPausedQueueHasNoCapThatLambdaWouldRefuse() {
    Stack stack = Fixtures.stack();
    TineService.Builder.create(stack, "Tine", project)
        .paused(true)
        .build()
        .addQueueSource("events");
    JsonNode mapping = only(Fixtures.template(stack), "Lambda::EventSourceMapping", "");
    assertThat(mapping.get("ScalingConfig")).hasToString("{}");
  }

  @Test
  void aStreamThatIsWrittenButNotReadHasAnAlarm() {
    JsonNode alarm = only(template, "CloudWatch::Alarm", "StreamUnread");
    assertThat(alarm.findPath("Expression").asText())
        .isEqualTo("IF(FILL(reads, 0) == 0, arrived, 0)");
    assertThat(alarm.get("Metrics"))
        .filteredOn(metric -> metric.has("MetricStat"))
        .extracting(
            metric ->
                Stream.of("Id", "MetricName", "Stat", "Value")
                    .map(field -> text(metric.findPath(field)))
                    .collect(Collectors.joining(" ")))
        .containsExactlyInAnyOrder(
            "reads GetRecords.Success Sum <TineeventskinesisStream>",
            "arrived IncomingRecords Sum <TineeventskinesisStream>");
  }

  @Test
  void aSourceCannotFeedTwoStreams() {
    Stack stack = Fixtures.stack();
    TineService service = TineService.Builder.create(stack, "Tine", project).build();
    Queue queue = new Queue(stack, "Shared");
    service.addQueueSource("events", queue);
    assertThatThrownBy(() -> service.addQueueSource("refunds", queue))
        .hasMessageContaining("A source feeds one stream");
  }

  @Test
  void aRecordThatLambdaGivesUpOnIsNotedInAQueueWithAnAlarm() {
    String queue = "<TineeventskinesisSkipped>";
    JsonNode mapping = only(template, "Lambda::EventSourceMapping", "eventskinesis");
    JsonNode alarm = only(template, "CloudWatch::Alarm", "SkippedRecords");

    assertThat(text(mapping.at("/DestinationConfig/OnFailure/Destination"))).isEqualTo(queue);
    assertThat(only(template, "IAM::Policy", "Ingest").at("/PolicyDocument/Statement"))
        .filteredOn(statement -> texts(statement.get("Resource")).contains(queue))
        .flatMap(statement -> texts(statement.get("Action")))
        .contains("sqs:SendMessage");
    assertThat(text(alarm.at("/Dimensions/0/Value"))).isEqualTo(queue);
    assertThat(alarm.get("Threshold").asInt()).isEqualTo(1);
  }

  @Test
  void aQueuesAgeAlarmsAfterOneRedeliveryAndBeforeSqsStopsReportingTheMessage() {
    int hidden = only(template, "SQS::Queue", "eventssqsQueue").get("VisibilityTimeout").asInt();
    int running = only(template, "Lambda::Function", "Ingest").get("Timeout").asInt();
    int gathering = 20;
    JsonNode alarm = only(template, "CloudWatch::Alarm", "eventssqsQueueAge");

    assertThat(alarm.get("Threshold").asInt())
        .isBetween(hidden + 2 * gathering + running, 2 * hidden - alarm.get("Period").asInt());
  }

  @Test
  void tablesAreWarmedOnlyOnRequest() {
    Stack stack = Fixtures.stack();
    TineService.Builder.create(stack, "Tine", project).warmThroughput(12_000, 10_000).build();

    assertThat(template.findValues("WarmThroughput")).isEmpty();
    assertThat(Fixtures.template(stack).findValues("WarmThroughput"))
        .extracting(is -> is.get("ReadUnitsPerSecond") + "," + is.get("WriteUnitsPerSecond"))
        .containsExactly("12000,10000", "12000,10000");
  }

  @Test
  void tablesThatTheStackDidNotMakeCannotBeWarmed() {
    TineService.Builder builder =
        TineService.Builder.create(Fixtures.stack(), "Tine", project)
            .warmThroughput(12_000, 10_000)
            .tables("state", "receipts");

    assertThatThrownBy(builder::build).hasMessageContaining("update-table --warm-throughput");
  }
}
