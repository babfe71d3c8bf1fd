package dev.tine.cdk;

import static dev.tine.cdk.Fixtures.only;
import static dev.tine.cdk.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.services.ec2.SecurityGroup;
import software.amazon.awscdk.services.ec2.SubnetSelection;
import software.amazon.awscdk.services.ec2.Vpc;
import software.amazon.awscdk.services.secretsmanager.ISecret;
import software.amazon.awscdk.services.secretsmanager.Secret;

/** One stack with a topic in MSK and two elsewhere. */
@Tag("slow")
class KafkaSourceTest {
  private static final String MSK = "arn:aws:kafka:eu-west-1:111122223333:cluster/main/1b2c-3";

  private static final String SECRETS = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:";

  private static JsonNode template;

  @BeforeAll
  static void synthesize(@TempDir Path project) throws IOException {
    Stack stack = Fixtures.stack();
    Vpc vpc = Vpc.Builder.create(stack, "Vpc").maxAzs(1).build();
    SubnetSelection subnets = SubnetSelection.builder().build();
    SecurityGroup clients = SecurityGroup.Builder.create(stack, "Clients").vpc(vpc).build();
    ISecret login = secret(stack, "Login");
    String clusterArn = MSK;
    TineService service =
        TineService.Builder.create(stack, "Tine", Fixtures.jvm(project, 4)).build();

    service.addKafkaSource(
        "events",
        KafkaSource.msk(clusterArn, "usage")
            .brokers("b-1.example.com:9098")
            .vpc(vpc, subnets, clients)
            .iam());
    service.addKafkaSource(
        "refunds",
        KafkaSource.selfManaged("cloud", "refunds").brokers("kafka.example.com:9092").plain(login));
    service.addKafkaSource(
        "refunds",
        KafkaSource.selfManaged("own", "refunds")
            .brokers("a.internal:9093", "b.internal:9093")
            .vpc(vpc, subnets, clients)
            .mutualTls(secret(stack, "Certificate"))
            .rootCa(secret(stack, "Authority"))
            .consumerGroup("tine")
            .version(2));
    template = Fixtures.template(stack);
  }

  /** An imported secret does not tell its key. */
  private static ISecret secret(Stack stack, String name) {
    return Secret.fromSecretCompleteArn(stack, name, SECRETS + name + "-a1b2c3");
  }

  @Test
  void noMappingCanGiveUpOnARecord() {
    assertThat(mappings())
        .hasSize(3)
        .allSatisfy(
            mapping -> {
              assertThat(mapping.get("StartingPosition").asText()).isEqualTo("TRIM_HORIZON");
              assertThat(mapping.fieldNames())
                  .toIterable()
                  .doesNotContain(
                      "DestinationConfig", "MaximumRetryAttempts", "MaximumRecordAgeInSeconds");
            });
  }

  @Test
  void eachMappingHasItsLoginAndItsNetwork() {
    assertThat(mappings())
        .extracting(mapping -> mapping.path("SourceAccessConfigurations").findValuesAsText("Type"))
        .containsExactlyInAnyOrder(
            List.of(),
            List.of("BASIC_AUTH"),
            List.of(
                "CLIENT_CERTIFICATE_TLS_AUTH",
                "SERVER_ROOT_CA_CERTIFICATE",
                "VPC_SUBNET",
                "VPC_SECURITY_GROUP"));
    assertThat(
            only(template, "Lambda::EventSourceMapping", "events").get("EventSourceArn").asText())
        .isEqualTo(MSK);
  }

  @Test
  void bothFunctionsKnowTheTopicsAndOnlyIngestMayReadThem() {
    assertThat(template.findValues("TINE_TOPICS"))
        .hasSize(2)
        .allSatisfy(
            topics ->
                assertThat(text(topics))
                    .startsWith("events=usage cluster=" + MSK + " probe=<")
                    .contains("cluster=own brokers=a.internal:9093,b.internal:9093 version=2"));
    assertThat(only(template, "IAM::Policy", "IngestRole").toString())
        .contains(
            "arn:aws:kafka:eu-west-1:111122223333:topic/main/1b2c-3/usage",
            "kafka-cluster:AlterGroup",
            "ec2:DescribeVpcs",
            "secretsmanager:GetSecretValue");
    assertThat(only(template, "IAM::Policy", "QueryRole").toString())
        .contains("lambda:InvokeFunction")
        .doesNotContain("kafka-cluster:", "secretsmanager:");
  }

  @Test
  void eachReaderOfASecretMayUseItsKeyForThatSecretAlone() {
    // Ingest reads three secrets, and the probes one and two.
    assertThat(template.findParents("Action"))
        .filteredOn(statement -> statement.get("Action").asText().equals("kms:Decrypt"))
        .extracting(statement -> statement.at("/Condition/StringLike"))
        .filteredOn(
            like -> like.at("/kms:ViaService/0").asText().equals("secretsmanager.*.amazonaws.com"))
        .extracting(
            like ->
                like.at("/kms:EncryptionContext:SecretARN/0")
                    .asText()
                    .replaceAll(SECRETS + "|-a1b2c3", ""))
        .containsExactlyInAnyOrder(
            "Login", "Login", "Certificate", "Certificate", "Authority", "Authority");
  }

  @Test
  void theLagOfTheMappingsOwnGroupIsMeasuredAndWatched() {
    assertThat(text(only(template, "Events::Rule", "events").at("/Targets/0/Input")))
        .matches(".*\"group\":\"<Tineeventskafka\\w+Mapping>\".*");
    assertThat(Fixtures.resources(template, "CloudWatch::Alarm", "KafkaLag")).hasSize(3);
  }

  @Test
  void settingsThatDoNotGoTogetherAreRefused() {
    Map.of(
            "its brokers", KafkaSource.selfManaged("own", "t").brokers("a.internal"),
            "a login or a VPC", KafkaSource.selfManaged("own", "t").brokers("a:1"),
            "alone takes IAM", KafkaSource.selfManaged("own", "t").brokers("a:1").iam(),
            "the VPC", KafkaSource.msk(MSK, "t").brokers("a:1").iam(),
            "the ARN", KafkaSource.msk("main", "t"))
        .forEach(
            (words, source) -> assertThatThrownBy(source::checked).hasMessageContaining(words));
  }

  private static List<JsonNode> mappings() {
    return Fixtures.properties(template, "Lambda::EventSourceMapping");
  }
}
