package dev.tine.cdk;

import static dev.tine.cdk.Fixtures.only;
import static dev.tine.cdk.Fixtures.properties;
import static dev.tine.cdk.Fixtures.text;
import static dev.tine.cdk.Fixtures.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awscdk.Aws;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.assertions.Annotations;
import software.amazon.awscdk.assertions.Match;
import software.amazon.awscdk.services.ec2.SubnetSelection;
import software.amazon.awscdk.services.ec2.SubnetType;
import software.amazon.awscdk.services.ec2.Vpc;
import software.amazon.awscdk.services.kms.Key;
import software.amazon.awscdk.services.s3.Bucket;
import software.amazon.awscdk.services.secretsmanager.Secret;

class StoresTest {
  private final Stack stack = Fixtures.stack();

  @TempDir Path project;

  @BeforeEach
  void pack() throws IOException {
    Fixtures.withStores(Fixtures.jvm(project, 4));
  }

  private TineService service() {
    return TineService.Builder.create(stack, "Tine", project).build();
  }

  /** The actions that a function is allowed, on resources whose names contain the text. */
  private static List<String> allowed(JsonNode template, String function, String resource) {
    return only(template, "IAM::Policy", function)
        .at("/PolicyDocument/Statement")
        .valueStream()
        .filter(statement -> statement.get("Effect").asText().equals("Allow"))
        .filter(statement -> texts(statement.get("Resource")).toString().contains(resource))
        .flatMap(statement -> texts(statement.get("Action")).stream())
        .toList();
  }

  private static String stores(JsonNode template, String function) {
    return text(only(template, "Lambda::Function", function).findPath("TINE_STORES"));
  }

  @Test
  void everyStackHasABucketInWhichIngestWritesTheTopologysFilesAndQueryReadsThem() {
    service();

    JsonNode template = Fixtures.template(stack);
    assertThat(template.findValues("TINE_BUCKET"))
        .map(Fixtures::text)
        .containsExactly("s3://<TineFiles>", "s3://<TineFiles>");
    assertThat(allowed(template, "Ingest", "<TineFiles>/usage/*"))
        .containsExactlyInAnyOrder("s3:GetObject", "s3:PutObject", "s3:DeleteObject");
    assertThat(allowed(template, "Ingest", "[<TineFiles>]")).containsExactly("s3:ListBucket");
    assertThat(allowed(template, "Ingest", "<TineFiles>/*")).isEmpty();
    assertThat(allowed(template, "Query", "<TineFiles>"))
        .containsOnly("s3:GetObject", "s3:ListBucket");
  }

  @Test
  void theBucketIsPrivateOutlivesTheStackAndKeepsFilesForAsLongAsATableCanBeRestored() {
    service();

    JsonNode template = Fixtures.template(stack);
    JsonNode bucket = Fixtures.resources(template, "S3::Bucket", "").get(0);
    JsonNode policy = Fixtures.resources(template, "S3::BucketPolicy", "").get(0);
    assertThat(List.of(bucket, policy))
        .extracting(resource -> resource.get("DeletionPolicy").asText())
        .containsOnly("Retain");
    assertThat(bucket.findPath("PublicAccessBlockConfiguration"))
        .hasSize(4)
        .allMatch(JsonNode::asBoolean);
    assertThat(bucket.findPath("SSEAlgorithm").asText()).isEqualTo("AES256");
    assertThat(policy.findValuesAsText("Effect")).containsExactly("Deny");
    assertThat(policy.findValuesAsText("aws:SecureTransport")).containsExactly("false");
    assertThat(bucket.at("/Properties/VersioningConfiguration/Status").asText())
        .isEqualTo("Enabled");
    assertThat(bucket.findPath("NoncurrentDays").asInt()).isGreaterThan(35);
    assertThat(bucket.findValues("ExpirationInDays")).isEmpty();
  }

  @Test
  void statesInS3ShareTheStacksBucket() {
    TineService service = service();
    assertThat(service.addS3Store("hourly").getBucketName())
        .isEqualTo(service.addS3Store("totals").getBucketName());

    JsonNode template = Fixtures.template(stack);
    assertThat(properties(template, "S3::Bucket")).hasSize(1);
    assertThat(List.of(stores(template, "Ingest"), stores(template, "Query")))
        .containsOnly("hourly=s3://<TineFiles> totals=s3://<TineFiles>");
  }

  @Test
  void aStateBoundToDynamoDbNeedsNoDriverAndNoVpc() {
    service().addStore("totals", "dynamodb");

    assertThat(stores(Fixtures.template(stack), "Query")).isEqualTo("totals=dynamodb");
  }

  @Test
  void aBucketOfYourOwnIsUsedWithItsKey() {
    Key key = new Key(stack, "Key");
    service().addS3Store("totals", Bucket.Builder.create(stack, "Own").encryptionKey(key).build());

    JsonNode template = Fixtures.template(stack);
    assertThat(allowed(template, "Ingest", "<Own>/usage/*")).contains("s3:PutObject");
    assertThat(allowed(template, "Ingest", "<Key>"))
        .containsOnly("kms:Decrypt", "kms:GenerateDataKey");
    assertThat(allowed(template, "Query", "<Key>")).containsOnly("kms:Decrypt");
  }

  @ParameterizedTest
  @CsvSource({"s3://kept, kept/usage/*", "s3://kept/a/b/?region=eu-west-1, kept/a/b/usage/*"})
  void aBucketInAUrlIsGrantedWhereTheDriverPutsTheFiles(String url, String files) {
    service().addStore("totals", url);

    assertThat(allowed(Fixtures.template(stack), "Query", ":::" + files))
        .containsOnly("s3:GetObject");
  }

  /** This is the example in docs/stores.md. */
  @Test
  void eachFunctionReadsItsOwnSecretAndRunsInTheVpc() {
    Vpc vpc = new Vpc(stack, "Vpc");
    SubnetSelection subnets =
        SubnetSelection.builder().subnetType(SubnetType.PRIVATE_WITH_EGRESS).build();
    Secret writer = new Secret(stack, "Writer");
    Secret reader = new Secret(stack, "Reader");

    TineService service =
        TineService.Builder.create(stack, "Usage", project).vpc(vpc, subnets).build();

    service.addS3Store("hourly");

    String cassandra = "cassandra://db.internal/billing?secret=";
    service.addStore(
        "totals", cassandra + writer.getSecretArn(), cassandra + reader.getSecretArn());

    JsonNode template = Fixtures.template(stack);
    assertThat(stores(template, "Ingest")).endsWith("totals=" + cassandra + "<Writer>");
    assertThat(stores(template, "Query")).endsWith("totals=" + cassandra + "<Reader>");
    assertThat(allowed(template, "Ingest", "<Writer>")).contains("secretsmanager:GetSecretValue");
    assertThat(allowed(template, "Query", "<Reader>")).contains("secretsmanager:GetSecretValue");
    assertThat(allowed(template, "Query", "<Writer>")).isEmpty();
    for (String function : List.of("Ingest", "Query")) {
      assertThat(only(template, "Lambda::Function", function).at("/VpcConfig/SubnetIds"))
          .hasSize(2);
      assertThat(only(template, "IAM::Policy", function).at("/PolicyDocument/Statement"))
          .filteredOn(statement -> statement.toString().contains("ec2:CreateNetworkInterface"))
          .extracting(statement -> statement.get("Effect").asText() + statement.path("Condition"))
          .containsExactly("Allow", "Deny{\"Null\":{\"lambda:SourceFunctionArn\":\"false\"}}");
    }
    Annotations.fromStack(stack).hasNoWarning("*", Match.stringLikeRegexp("query function"));
  }

  @ParameterizedTest
  @CsvSource({"false, <TineIngestAliaslive> <TineQueryAliaslive>", "true, <TineQueryAliaslive>"})
  void functionsInAVpcAreCalledDailyUnlessPaused(boolean paused, String called) {
    TineService.Builder.create(stack, "Tine", project)
        .vpc(new Vpc(stack, "Vpc"), SubnetSelection.builder().build())
        .paused(paused)
        .build();

    JsonNode template = Fixtures.template(stack);
    JsonNode rule = only(template, "Events::Rule", "KeepActive");
    assertThat(rule.get("ScheduleExpression").asText()).isEqualTo("rate(1 day)");
    assertThat(rule.get("State").asText()).isEqualTo("ENABLED");
    assertThat(rule.findValues("Arn")).map(Fixtures::text).containsExactly(called.split(" ", -1));
    assertThat(rule.findValuesAsText("Input"))
        .containsOnly("{\"httpMethod\":\"GET\",\"path\":\"/keep-active\"}");
    assertThat(Fixtures.resources(template, "Lambda::Permission", "KeepActive"))
        .hasSameSizeAs(rule.get("Targets"));
  }

  @Test
  void amazonKeyspacesInTheStacksOwnRegionIsRefused() {
    String host = "cassandra." + Aws.REGION + "." + Aws.URL_SUFFIX;

    assertThatIllegalArgumentException()
        .isThrownBy(() -> service().addStore("totals", "cassandra://" + host + ":9142/k?secret=a"))
        .withMessageContaining("Amazon Keyspaces");
  }

  @Test
  void oneCassandraLoginForBothFunctionsIsWarnedOf() {
    service().addStore("totals", "cassandra://db.internal/billing?secret=login");

    JsonNode template = Fixtures.template(stack);
    assertThat(allowed(template, "Query", ":secret:login-??????")).isNotEmpty();
    Annotations.fromStack(stack)
        .hasWarning("*", Match.stringLikeRegexp("query function can write"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "total | s3://kept | s3://kept | hourly, totals",
        "hourly | s3://kept | s3://kept | two stores",
        "totals | s3 | s3 | needs a URL",
        "totals | s3://kept/a b | s3://kept/a b | no spaces",
        "totals | redis://cache | redis://cache | must start with",
        "totals | s3://kept | s3://other | may differ only",
        "totals | webhdfs://nn/tine | webhdfs://nn/tine | dev.tine:tine-hdfs",
        "totals | memcached://cache | memcached://cache | vpc",
        "totals | cassandra://db/k?secret=a | cassandra://db/k | vpc",
        "totals | cassandra://cassandra.eu-west-1.amazonaws.com:9142/k?secret=a | cassandra://cassandra.eu-west-1.amazonaws.com:9142/k?secret=b | Amazon Keyspaces",
        "totals | cassandra://me:hunter2@db/k | cassandra://me:hunter2@db/k | Name a secret",
      })
  void aWrongBindingIsRefusedWithItsCause(String state, String ingest, String query, String cause) {
    TineService service = service();
    service.addS3Store("hourly");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> service.addStore(state, ingest, query))
        .withMessageContaining(cause)
        .withMessageNotContaining("hunter2");
  }
}
