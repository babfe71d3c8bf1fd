package dev.tine.e2e;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Counts the classes of this run that have yet to end, for each stack that they share. */
public final class Sharers implements TestExecutionListener {
  private static final Map<String, Integer> LEFT = new ConcurrentHashMap<>();

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    LEFT.clear();
    for (TestIdentifier engine : plan.getRoots()) {
      for (TestIdentifier tests : plan.getChildren(engine)) {
        if (tests.getSource().orElse(null) instanceof ClassSource source
            && source.getJavaClass().isAnnotationPresent(Shares.class)) {
          LEFT.merge(source.getJavaClass().getAnnotation(Shares.class).value(), 1, Integer::sum);
        }
      }
    }
  }

  /** Notes that one class is done with an example's stack, and returns whether it was the last. */
  static boolean leave(String example) {
    return LEFT.merge(example, -1, Integer::sum) == 0;
  }
}
