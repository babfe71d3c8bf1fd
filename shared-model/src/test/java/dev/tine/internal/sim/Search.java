package dev.tine.internal.sim;

import dev.tine.internal.Rule;
import java.util.Set;

/**
 * Schedules of full length, until one gives a wrong result. One in which the engine itself notices
 * that something is amiss, and stops, does not count.
 *
 * @param firstSeed one that is out of date only costs time
 */
record Search(int firstSeed) implements Check {
  /**
   * Far more than any search needs, so that a change that reshuffles the schedules fails nothing.
   */
  private static final int MOST_SEEDS = 2_000;

  @Override
  public void run(Set<Rule> broken) {
    for (int seed = firstSeed; seed < firstSeed + MOST_SEEDS; seed++) {
      try {
        Simulation.run(seed, 100, new Trace(null), broken);
      } catch (Violation e) {
        if (e.getCause() == null) {
          throw new Violation("Seed " + seed + ": " + e.getMessage());
        }
      }
    }
  }
}
