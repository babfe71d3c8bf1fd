package dev.tine.functions.deployment.internal;

import dev.tine.dynamodb.internal.DynamoDbStore;
import dev.tine.functions.internal.Wiring;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.internal.json.Json;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.deployment.IsProduction;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.annotations.Produce;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.IndexDependencyBuildItem;
import io.quarkus.deployment.builditem.SystemPropertyBuildItem;
import io.quarkus.deployment.builditem.nativeimage.NativeImageSystemPropertyBuildItem;
import io.quarkus.deployment.pkg.builditem.OutputTargetBuildItem;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/** Makes the two functions out of an app that has nothing in it but a topology. */
public final class FunctionSteps {
  /** The JDK keeps five idle connections, and each further one would cost a TLS handshake. */
  private static final String IDLE_CONNECTIONS = "http.maxConnections";

  @BuildStep
  List<IndexDependencyBuildItem> showQuarkusTheHandlers() {
    return Stream.of("tine-model", "tine-lambda")
        .map(artifact -> new IndexDependencyBuildItem("dev.tine", artifact))
        .toList();
  }

  @BuildStep
  AdditionalBeanBuildItem wire(CombinedIndexBuildItem index) {
    return new AdditionalBeanBuildItem(
        Wiring.class.getName(), App.find(index.getIndex()).provider());
  }

  @BuildStep
  FeatureBuildItem keepConnections(
      BuildProducer<SystemPropertyBuildItem> runTime,
      BuildProducer<NativeImageSystemPropertyBuildItem> imageBuildTime) {
    String connections = Integer.toString(DynamoDbStore.PARALLELISM);
    runTime.produce(new SystemPropertyBuildItem(IDLE_CONNECTIONS, connections));
    imageBuildTime.produce(new NativeImageSystemPropertyBuildItem(IDLE_CONNECTIONS, connections));
    return new FeatureBuildItem("tine");
  }

  /**
   * It is said to produce a feature so that a refused topology stops the build before packaging.
   */
  @BuildStep(onlyIf = IsProduction.class)
  @Produce(FeatureBuildItem.class)
  void describe(CombinedIndexBuildItem index, OutputTargetBuildItem target) throws IOException {
    TopologyDescription description =
        App.find(index.getIndex()).describe(Thread.currentThread().getContextClassLoader());
    Files.writeString(
        Files.createDirectories(target.getOutputDirectory()).resolve(TopologyDescription.FILE),
        Json.write(description) + "\n");
  }
}
