package dev.tine.functions.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Keyed;
import dev.tine.Topology;
import dev.tine.Window;
import dev.tine.Windowed;
import dev.tine.internal.describe.TopologyDescription;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.nativeimage.ReflectiveClassBuildItem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jboss.jandex.Index;
import org.junit.jupiter.api.Test;

class NativeStepsTest {
  @Test
  void tinesOwnRecordsAreOpenedToReflectionAndNothingElseOfIt() throws IOException {
    List<Class<?>> replied =
        List.of(
            Keyed.class,
            Window.class,
            Windowed.class,
            TopologyDescription.class,
            TopologyDescription.Step.class);
    List<Class<?>> indexed = new ArrayList<>(replied);
    indexed.addAll(List.of(Topology.class, Library.Row.class));
    Index index = Index.of(indexed);

    ReflectiveClassBuildItem opened =
        new NativeSteps().prepareBuiltInTypes(new CombinedIndexBuildItem(index, index));

    assertThat(opened.getClassNames())
        .containsExactlyInAnyOrderElementsOf(replied.stream().map(Class::getName).toList());
    assertThat(List.of(opened.isConstructors(), opened.isMethods(), opened.isFields()))
        .containsOnly(true);
  }
}
