package dev.tine.definition.internal;

/** The metrics that ingest publishes, in CloudWatch's embedded format, for alarms to watch. */
public enum Metric {
  RECORDS("Records", "Count"),
  DUPLICATES("Duplicates", "Count"),
  DEAD_LETTERS("DeadLetters", "Count"),
  RECOVERIES("Recoveries", "Count"),
  LANE_WAITS("LaneWaits", "Count"),
  READ_UNITS("ReadUnits", "Count"),
  WRITE_UNITS("WriteUnits", "Count"),
  COMMIT_TIME("CommitTime", "Milliseconds"),

  /** How much of its greatest size the fullest state in files has reached in the batch's lane. */
  FILE_STATE_FILL("FileStateFill", "Percent");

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
