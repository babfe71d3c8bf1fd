package dev.tine.testing;

/**
 * Plays two years of a billing job on the real engine, and holds every invoice against a plain
 * model. Events come late and twice, are cancelled and corrected, and wait in their sources. Terms
 * change, releases are deployed, subjects are erased, data expires and processes are killed.
 *
 * <p>After every close, each closed key's entries must add up to its value, and that must be the
 * model's. A step may be refused instead, if its message names a way out. The simulation takes that
 * way, and the step must then succeed.
 */
public final class BillingSimulation {
  private BillingSimulation() {}

  /**
   * Plays the seeds from 0 on.
   *
   * @throws AssertionError with the seed, what came out wrong, and the steps that led there
   * @throws IllegalArgumentException if the topology has no {@code emitOnClose}
   */
  public static void check(BillingJob<?> job, int seeds) {
    if (seeds < 1) {
      throw new IllegalArgumentException("Play at least one seed, not " + seeds + ".");
    }
    for (int seed = 0; seed < seeds; seed++) {
      checkSeed(job, seed);
    }
  }

  /** Plays one seed, which goes the same way in every run. */
  public static void checkSeed(BillingJob<?> job, long seed) {
    new Years<>(job, seed, rule -> true).play();
  }
}
