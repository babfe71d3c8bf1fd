package dev.tine.storm;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests one cluster for the whole run, or {@link Twins} on it that are named for the test.
 */
final class SharedStorm implements ParameterResolver {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == StormCluster.class || type == Twins.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    StormCluster storm =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .computeIfAbsent(StormCluster.class);
    return parameter.getParameter().getType() == Twins.class
        ? new Twins(storm, context.getRequiredTestMethod().getName())
        : storm;
  }
}
