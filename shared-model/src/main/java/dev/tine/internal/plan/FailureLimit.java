package dev.tine.internal.plan;

/**
 * Keeps a bad deploy from draining a source into dead letters: a batch fails when at least {@code
 * minimum} of its records fail and they are more than {@code share} of it.
 */
public record FailureLimit(double share, int minimum) {
  public static final FailureLimit DEFAULT = new FailureLimit(0.5, 10);

  /** Lets every failing record become a dead letter. */
  public static final FailureLimit NONE = new FailureLimit(1, 2);

  public FailureLimit {
    if (!(share >= 0 && share <= 1)) {
      throw new IllegalArgumentException(
          "The share of failures is from 0 to 1, not " + share + ".");
    }
    if (minimum < 2) {
      throw new IllegalArgumentException(
          "The minimum of failures is at least 2, so that one bad record never blocks a source.");
    }
  }

  public boolean isPassed(long failures, long records) {
    return failures >= minimum && (double) failures > share * (double) records;
  }
}
