package dev.tine.functions.deployment.internal;

import dev.tine.TopologyProvider;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.internal.plan.Plan;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import org.jboss.jandex.IndexView;

/** An app, known by its one {@link TopologyProvider}. */
record App(String provider) {
  /** Finds the provider among an app's classes. */
  static App find(IndexView index) {
    List<String> providers =
        index.getAllKnownImplementations(TopologyProvider.class).stream()
            .filter(type -> !Modifier.isAbstract(type.flags()))
            .map(type -> type.name().toString())
            .sorted()
            .toList();
    if (providers.size() != 1) {
      throw new ConfigurationException(
          "An app has exactly one class that implements %s. This one has: %s."
              .formatted(
                  TopologyProvider.class.getName(),
                  providers.isEmpty() ? "none" : String.join(", ", providers)));
    }
    return new App(providers.get(0));
  }

  /** Builds the topology as the functions will, so that one they would refuse fails the build. */
  TopologyDescription describe(ClassLoader loader) {
    try {
      Class<? extends TopologyProvider> type =
          Class.forName(provider, true, loader).asSubclass(TopologyProvider.class);
      return Plan.of(type.getConstructor().newInstance().topology()).describe();
    } catch (NoSuchMethodException | IllegalAccessException e) {
      throw new ConfigurationException(
          provider + " must be a public class with a public constructor that takes nothing.", e);
    } catch (InvocationTargetException | ExceptionInInitializerError e) {
      throw refused(Objects.requireNonNullElse(e.getCause(), e));
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw refused(e);
    }
  }

  private ConfigurationException refused(Throwable cause) {
    return new ConfigurationException(
        "The topology of %s cannot be built: %s"
            .formatted(provider, Objects.requireNonNullElse(cause.getMessage(), cause)),
        cause);
  }
}
