package dev.tine.internal.sim;

import dev.tine.internal.Rule;
import java.util.Set;

/** Puts the engine to a test. */
interface Check {
  /** Runs an engine that breaks some rules, and throws a {@link Violation} if that shows. */
  void run(Set<Rule> broken);
}
