package dev.tine.examples.billing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.tine.Windows;
import java.time.Instant;
import java.time.ZoneId;

/**
 * A customer's terms.
 *
 * @param quota tokens in a period
 * @param updated the latest record of a customer holds. If this is left out, it is the time now
 */
public record Customer(String id, String zone, int anchorDay, long quota, Instant updated) {
  /** Refuses terms that give no periods, here and not at each of the customer's events. */
  public Customer {
    requireNonNull(id, "Field 'id' is missing.");
    Windows.months(ZoneId.of(requireNonNull(zone, "Field 'zone' is missing.")), anchorDay);
    updated = requireNonNullElseGet(updated, Instant::now);
  }

  Windows periods() {
    return Windows.months(ZoneId.of(zone), anchorDay);
  }

  /** Whether so many tokens are 80% of the quota or more. */
  boolean isNearQuota(long tokens) {
    return tokens >= quota - quota / 5;
  }
}
