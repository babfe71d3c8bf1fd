package dev.tine.cdk.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awscdk.CfnResource;
import software.amazon.awscdk.services.lambda.Function;
import software.constructs.IConstruct;

/** Records on a resource, as cdk-nag reads it, why one of its rules does not apply. */
final class Nag {
  private Nag() {}

  static void exempt(IConstruct construct, Map<String, String> reasonsByRule) {
    List<Map<String, String>> rules = new ArrayList<>();
    new TreeMap<>(reasonsByRule)
        .forEach(
            (rule, reason) ->
                rules.add(new TreeMap<>(Map.of("id", "AwsSolutions-" + rule, "reason", reason))));
    CfnResource resource = (CfnResource) requireNonNull(construct.getNode().getDefaultChild());
    resource.addMetadata("cdk_nag", Map.of("rules_to_suppress", rules));
  }

  /** For a function whose policy has to name resources with a wildcard. */
  static void exemptWildcards(Function function) {
    exempt(
        requireNonNull(function.getRole()).getNode().findChild("DefaultPolicy"),
        Map.of(
            "IAM5",
            "The names of files, network interfaces and the keys of imported resources are not known until run time."));
  }
}
