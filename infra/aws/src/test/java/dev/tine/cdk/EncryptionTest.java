package dev.tine.cdk;

import static dev.tine.cdk.Fixtures.only;
import static dev.tine.cdk.Fixtures.texts;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.services.kinesis.Stream;
import software.amazon.awscdk.services.s3.Bucket;
import software.amazon.awscdk.services.sqs.Queue;

/** A resource that is given by name may have a KMS key that the stack does not know. */
class EncryptionTest {
  private static final String STREAM = "arn:aws:kinesis:eu-west-1:111122223333:stream/usage";
  private static final String QUEUE = "arn:aws:sqs:eu-west-1:111122223333:usage";

  private final Stack stack = Fixtures.stack();

  @TempDir Path project;

  @BeforeEach
  void pack() throws IOException {
    Fixtures.withStores(Fixtures.jvm(project, 4));
  }

  private TineService.Builder builder() {
    return TineService.Builder.create(stack, "Tine", project);
  }

  /** Each grant on keys, as its actions and then its conditions. */
  private static List<String> grants(JsonNode template, String function) {
    return only(template, "IAM::Policy", function)
        .at("/PolicyDocument/Statement")
        .valueStream()
        .filter(statement -> statement.get("Action").toString().contains("kms:"))
        .map(
            statement ->
                texts(statement.get("Action"))
                    + " "
                    + statement
                        .at("/Condition/StringLike")
                        .propertyStream()
                        .map(condition -> condition.getKey() + "=" + texts(condition.getValue()))
                        .toList())
        .map(
            grant ->
                grant.replaceAll("arn:<AWS::Partition>:(s3:::|secretsmanager:.*?:secret:)", ""))
        .toList();
  }

  private static String grant(String actions, String context, String service) {
    return "[%s] [kms:EncryptionContext:%s, kms:ViaService=[%s.*.amazonaws.com]]"
        .formatted(actions, context, service);
  }

  @Test
  void aBucketsKeyIsGrantedThroughS3ForThatBucketAlone() {
    TineService service = builder().build();
    service.addStore("totals", "s3://kept/folder");
    service.addS3Store("hourly", Bucket.fromBucketName(stack, "Named", "named"));

    JsonNode template = Fixtures.template(stack);
    assertThat(grants(template, "Ingest"))
        .containsExactlyInAnyOrder(
            grant("kms:Decrypt, kms:GenerateDataKey", "aws:s3:arn=[kept, kept/*]", "s3"),
            grant("kms:Decrypt, kms:GenerateDataKey", "aws:s3:arn=[named, named/*]", "s3"));
    assertThat(grants(template, "Query"))
        .containsExactlyInAnyOrder(
            grant("kms:Decrypt", "aws:s3:arn=[kept, kept/*]", "s3"),
            grant("kms:Decrypt", "aws:s3:arn=[named, named/*]", "s3"));
  }

  @Test
  void eachFunctionMayDecryptItsOwnSecretAlone() {
    builder().build().addStore("totals", "cassandra://db/k?secret=w", "cassandra://db/k?secret=r");

    JsonNode template = Fixtures.template(stack);
    assertThat(grants(template, "Ingest"))
        .containsExactly(grant("kms:Decrypt", "SecretARN=[w-??????]", "secretsmanager"));
    assertThat(grants(template, "Query"))
        .containsExactly(grant("kms:Decrypt", "SecretARN=[r-??????]", "secretsmanager"));
  }

  @Test
  void ingestMayDecryptItsSourcesAndEncryptOnlyItsBuffer() {
    TineService service = builder().build();
    service.addKinesisSource("events", Stream.fromStreamArn(stack, "Stream", STREAM));
    service.addQueueSource("events", Queue.fromQueueArn(stack, "Queue", QUEUE));
    service.addBuffer("events");

    JsonNode template = Fixtures.template(stack);
    String stream = "aws:kinesis:arn=[" + STREAM + "]";
    assertThat(grants(template, "Ingest"))
        .contains(
            grant("kms:Decrypt, kms:GenerateDataKey", stream, "kinesis"),
            grant("kms:Decrypt", "aws:sqs:arn=[" + QUEUE + "]", "sqs"))
        .filteredOn(grant -> grant.contains("GenerateDataKey"))
        .hasSize(1);
    assertThat(grants(template, "Query")).isEmpty();
  }

  @Test
  void restoredTablesMayHaveAKeyOfYourOwn() {
    builder().tables("state", "receipts").build();

    assertThat(grants(Fixtures.template(stack), "Ingest"))
        .containsExactlyInAnyOrder(
            grant("kms:Decrypt", "aws:dynamodb:tableName=[state]", "dynamodb"),
            grant("kms:Decrypt", "aws:dynamodb:tableName=[receipts]", "dynamodb"));
  }

  @Test
  void whatTheStackMakesItselfNeedsNoGrant() {
    TineService service = builder().build();
    service.addS3Store("totals");
    service.addKinesisSource("events");
    service.addQueueSource("events");

    assertThat(grants(Fixtures.template(stack), "Ingest")).isEmpty();
  }
}
