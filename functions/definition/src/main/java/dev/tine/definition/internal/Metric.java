package dev.tine.definition.internal;

/** The metrics that ingest publishes, in CloudWatch's embedded format, for alarms to watch. */
public enum Metric {
  RECORDS("Records", "Count"),
  DUPLICATES("Duplicates", "Count"),
  DEAD_LETTERS("DeadLetters", "Count"),
  /** How often a batch lost the race for a txid, or was computed again. */
  RETRIES("Retries", "Count"),
  /** Checkpoints, compactions and clean-ups that failed after a batch had committed. */
  MAINTENANCE_FAILURES("MaintenanceFailures", "Count"),
  READ_UNITS("ReadUnits", "Count"),
  WRITE_UNITS("WriteUnits", "Count"),
  COMMIT_TIME("CommitTime", "Milliseconds");

  public static final String NAMESPACE = "Tine";

  /** The one dimension. Its value is the name of the ingest function. */
  public static final String DIMENSION = "FunctionName";

  private final String metricName;
  private final String unit;

  Metric(String metricName, String unit) {
    this.metricName = metricName;
    this.unit = unit;
  }

  public String metricName() {
    return metricName;
  }

  public String unit() {
    return unit;
  }
}
