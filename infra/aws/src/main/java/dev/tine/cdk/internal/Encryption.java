package dev.tine.cdk.internal;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awscdk.Aws;
import software.amazon.awscdk.Resource;
import software.amazon.awscdk.services.dynamodb.ITable;
import software.amazon.awscdk.services.iam.PolicyStatement;
import software.amazon.awscdk.services.kinesis.IStream;
import software.amazon.awscdk.services.kms.IKey;
import software.amazon.awscdk.services.lambda.Function;
import software.amazon.awscdk.services.s3.IBucket;
import software.amazon.awscdk.services.secretsmanager.ISecret;
import software.amazon.awscdk.services.sqs.IQueue;
import software.constructs.IConstruct;

/**
 * Lets a function use the KMS key of a resource. The key of one that is given by name or ARN is
 * unknown, so the grant is for any key, but only through that service and for that resource.
 *
 * @param context the entry of the encryption context in which the service names the resource
 * @param names patterns for that entry
 */
record Encryption(
    IConstruct resource, @Nullable IKey key, String service, String context, List<String> names) {
  /** S3 names the bucket if it has a bucket key, and otherwise the object. */
  static Encryption of(IBucket bucket) {
    List<String> names = List.of(bucket.getBucketArn(), bucket.arnForObjects("*"));
    return new Encryption(bucket, bucket.getEncryptionKey(), "s3", "aws:s3:arn", names);
  }

  static Encryption of(IStream stream) {
    List<String> names = List.of(stream.getStreamArn());
    return new Encryption(stream, stream.getEncryptionKey(), "kinesis", "aws:kinesis:arn", names);
  }

  static Encryption of(IQueue queue) {
    List<String> names = List.of(queue.getQueueArn());
    return new Encryption(queue, queue.getEncryptionMasterKey(), "sqs", "aws:sqs:arn", names);
  }

  static Encryption of(ITable table) {
    List<String> names = List.of(table.getTableName());
    return new Encryption(
        table, table.getEncryptionKey(), "dynamodb", "aws:dynamodb:tableName", names);
  }

  /** A secret's complete ARN ends in six random characters. */
  static Encryption of(ISecret secret) {
    String arn = secret.getSecretArn() + (secret.getSecretFullArn() == null ? "-??????" : "");
    return new Encryption(
        secret, secret.getEncryptionKey(), "secretsmanager", "SecretARN", List.of(arn));
  }

  void grantRead(Function function) {
    grant(function, "kms:Decrypt");
  }

  void grantReadAndWrite(Function function) {
    grant(function, "kms:Decrypt", "kms:GenerateDataKey");
  }

  private void grant(Function function, String... actions) {
    if (key != null) {
      key.grant(function, actions);
    } else if (!Resource.isOwnedResource(resource)) {
      function.addToRolePolicy(
          PolicyStatement.Builder.create()
              .actions(List.of(actions))
              .resources(List.of("arn:" + Aws.PARTITION + ":kms:*:*:key/*"))
              .conditions(
                  Map.of(
                      "StringLike",
                      new TreeMap<>(
                          Map.of(
                              "kms:ViaService",
                              List.of(service + ".*.amazonaws.com"),
                              "kms:EncryptionContext:" + context,
                              names))))
              .build());
      Nag.exemptWildcards(function);
    }
  }
}
