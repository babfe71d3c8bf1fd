package dev.tine.functions.deployment.internal;

import io.quarkus.deployment.IsProduction;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.RemovedResourceBuildItem;
import io.quarkus.deployment.pkg.builditem.CurateOutcomeBuildItem;
import io.quarkus.maven.dependency.ResolvedDependency;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps the test driver and the simulator, which come with the model, out of the package. */
public final class TestKit {
  /** Whether the kit has the class or the file of this name. */
  static boolean has(String name) {
    return Stream.of("dev.tine.testing.", "dev.tine.internal.sim.")
        .anyMatch(name.replace('/', '.')::startsWith);
  }

  @BuildStep(onlyIf = IsProduction.class)
  List<RemovedResourceBuildItem> leaveOut(CurateOutcomeBuildItem resolved) {
    return resolved.getApplicationModel().getRuntimeDependencies().stream()
        .filter(library -> library.getGroupId().equals("dev.tine"))
        .filter(library -> library.getArtifactId().equals("tine-model"))
        .map(model -> new RemovedResourceBuildItem(model.getKey(), filesIn(model)))
        .toList();
  }

  private static Set<String> filesIn(ResolvedDependency model) {
    Set<String> files = new HashSet<>();
    model.getContentTree().walk(visit -> files.add(visit.getRelativePath("/")));
    files.removeIf(file -> !has(file));
    return files;
  }
}
