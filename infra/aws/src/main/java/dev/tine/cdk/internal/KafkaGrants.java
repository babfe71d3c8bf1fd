package dev.tine.cdk.internal;

import dev.tine.kafka.internal.ProbeSettings.Login;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awscdk.Fn;
import software.amazon.awscdk.services.iam.PolicyStatement;
import software.amazon.awscdk.services.lambda.Function;
import software.amazon.awscdk.services.secretsmanager.ISecret;

/** What the roles need to read a topic. Lambda's mapping uses that of ingest. */
record KafkaGrants(KafkaTopic topic) {
  void toMapping(Function ingest) {
    toReader(ingest, List.of("kafka-cluster:DescribeGroup", "kafka-cluster:AlterGroup"));
    if (topic.msk()) {
      allow(
          ingest, topic.cluster(), List.of("kafka:DescribeClusterV2", "kafka:GetBootstrapBrokers"));
    }
    if (topic.msk() && topic.login() == Login.SCRAM_512) {
      allow(ingest, topic.cluster(), List.of("kafka:ListScramSecrets"));
    }
    if (topic.place() != null) {
      Network.grant(ingest);
      allow(ingest, "*", List.of("ec2:DescribeSecurityGroups", "ec2:DescribeVpcs"));
    }
  }

  void toProbe(Function probe) {
    toReader(probe, List.of("kafka-cluster:DescribeGroup"));
    if (topic.place() != null) {
      Network.grant(probe);
    }
  }

  private void toReader(Function reader, List<String> onGroup) {
    Stream.of(topic.secret(), topic.rootCa())
        .filter(Objects::nonNull)
        .forEach(secret -> allowToRead(reader, secret));
    if (topic.login() == Login.IAM) {
      allow(
          reader,
          topic.cluster(),
          List.of("kafka-cluster:Connect", "kafka-cluster:DescribeClusterDynamicConfiguration"));
      allow(
          reader,
          inCluster("topic", topic.name()),
          List.of("kafka-cluster:DescribeTopic", "kafka-cluster:ReadData"));
      // Lambda names the group after the mapping, which cannot be made before the role may read.
      allow(reader, inCluster("group", Objects.requireNonNullElse(topic.group(), "*")), onGroup);
    }
  }

  private static void allowToRead(Function reader, ISecret secret) {
    secret.grantRead(reader);
    Encryption.of(secret).grantRead(reader);
  }

  private String inCluster(String kind, String name) {
    List<String> halves = Fn.split(":cluster/", topic.cluster(), 2);
    return halves.get(0) + ":" + kind + "/" + halves.get(1) + "/" + name;
  }

  private static void allow(Function function, String resource, List<String> actions) {
    function.addToRolePolicy(
        PolicyStatement.Builder.create().actions(actions).resources(List.of(resource)).build());
  }
}
