package dev.tine.bench.internal;

/** AWS's on-demand prices in us-east-1, in dollars. */
final class Prices {
  static final double SECONDS_PER_MONTH = 730 * 3_600;

  /** One KPU to run on and one for orchestration, at $0.11 an hour. */
  static final double FLINK_PER_MONTH = 2 * 0.11 * 730;

  /** The least that an id can take: a UUID and when it expires. */
  private static final int FLINK_ID_BYTES = 24;

  private static final int KPU_GIGABYTES = 50;

  static final double WRITE_UNIT = 0.625e-6;
  static final double READ_UNIT = 0.125e-6;
  static final double TABLE_BYTE_MONTH = 0.25 / (1 << 30);
  static final double INVOCATION = 0.20e-6;

  /** At 1 GB, which is the CDK construct's default on the JVM. */
  static final double FUNCTION_SECOND = 0.0000166667;

  /** A listing costs the same, and a deletion nothing. */
  static final double FILE_PUT = 5e-6;

  static final double FILE_GET = 0.4e-6;
  static final double FILE_BYTE_MONTH = 0.023 / (1 << 30);

  private Prices() {}

  /** A month of Managed Flink with as many KPUs as the ids of so many events a second need. */
  static double flink(int idsPerSecond) {
    double gigabytes =
        (double) idsPerSecond
            * (double) BillingTraffic.KEEP.toSeconds()
            * FLINK_ID_BYTES
            / (1 << 30);
    double kpus = Math.max(1, Math.ceil(gigabytes / KPU_GIGABYTES));
    return (kpus + 1) * FLINK_PER_MONTH / 2 + kpus * KPU_GIGABYTES * 0.10;
  }

  static double lambda(double invocations, double millis) {
    return invocations * INVOCATION + millis / 1e3 * FUNCTION_SECOND;
  }
}
