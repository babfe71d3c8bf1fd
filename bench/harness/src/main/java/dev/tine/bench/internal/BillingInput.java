package dev.tine.bench.internal;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The events of the billing race, which are the same for both engines. */
public final class BillingInput {
  /** Near the most that fit Lambda's event of 6 MB. */
  public static final int BATCH = 6_000;

  static final Instant START = Instant.parse("2026-03-02T12:00:00Z");

  final BillingTraffic traffic = new BillingTraffic(true);
  private final List<List<String>> batches = new ArrayList<>();

  /** The shards take turns, and each has a batch a second. */
  public BillingInput(Part part) {
    for (int i = 0; i < part.size(120, 12); i++) {
      Instant time = START.plusSeconds(i / Costs.SHARDS);
      batches.add(traffic.next(i % Costs.SHARDS, Costs.SHARDS, BATCH, time, 1));
    }
  }

  public List<List<String>> batches() {
    return batches;
  }

  /** The clock starts when so many batches have been taken in. */
  public int warmUp() {
    return batches.size() / 3;
  }

  /** The day of the month on which each customer's periods start. */
  public Map<String, Integer> anchorDays() {
    return traffic.anchorDays();
  }

  /** Throws unless these are the tokens of each customer. */
  public void check(String engine, Map<?, Long> tokens) {
    traffic.check(engine, tokens);
  }
}
