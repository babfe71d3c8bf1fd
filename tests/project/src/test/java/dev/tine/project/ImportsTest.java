package dev.tine.project;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import org.junit.jupiter.api.Test;

class ImportsTest {
  @Test
  void importsPointTowardsTheModel() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("model")
        .definedBy("dev.tine", "dev.tine.internal..", "dev.tine.testing")
        .layer("store")
        .definedBy("dev.tine.dynamodb..")
        .layer("events")
        .definedBy("dev.tine.lambda..")
        .layer("ingest")
        .definedBy("dev.tine.ingest..")
        .layer("query")
        .definedBy("dev.tine.query..")
        .layer("extension")
        .definedBy("dev.tine.functions..")
        .layer("cdk")
        .definedBy("dev.tine.cdk..")
        .layer("emulators")
        .definedBy("dev.tine.emulators..")
        .layer("local")
        .definedBy("dev.tine.local..")
        .layer("examples")
        .definedBy("dev.tine.examples..")
        .whereLayer("model")
        .mayNotAccessAnyLayer()
        .whereLayer("store")
        .mayOnlyAccessLayers("model")
        .whereLayer("events")
        .mayOnlyAccessLayers("model")
        .whereLayer("ingest")
        .mayOnlyAccessLayers("model", "events")
        .whereLayer("query")
        .mayOnlyAccessLayers("model", "events")
        .whereLayer("extension")
        .mayOnlyAccessLayers("model", "store", "events", "ingest", "query")
        .whereLayer("cdk")
        .mayOnlyAccessLayers("model")
        .whereLayer("emulators")
        .mayOnlyAccessLayers("model")
        .whereLayer("local")
        .mayOnlyAccessLayers("model", "emulators")
        .whereLayer("examples")
        .mayOnlyAccessLayers("model")
        .ensureAllClassesAreContainedInArchitecture()
        .check(Checkout.classes("shared-model", "functions", "infra", "examples"));
  }

  @Test
  void theModelKnowsNeitherAwsNorQuarkus() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "",
            "java..",
            "dev.tine..",
            "org.jspecify..",
            "com.fasterxml.jackson..",
            "org.apache.datasketches..")
        .check(Checkout.classes("shared-model"));
  }

  @Test
  void theExamplesUseThePublicApiAlone() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.tine..internal..")
        .check(Checkout.classes("examples"));
  }

  @Test
  void noFunctionCanReachTheTestToolsOrTheirFaults() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.tine.testing", "dev.tine.internal.sim..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.tine.testing", "dev.tine.internal.sim..")
        .check(Checkout.classes("shared-model", "functions"));
  }
}
