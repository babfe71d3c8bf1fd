package dev.tine.examples.billing;

import static java.util.Objects.requireNonNull;

import dev.tine.Windows;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/**
 * A record of the stream {@code customers}.
 *
 * @param since from when these terms hold. Without it, a customer's first terms hold from the
 *     beginning, and later ones from their arrival
 */
public record Customer(String id, String zone, int anchorDay, long quota, Optional<Instant> since) {
  /** Refuses terms that give no periods, here and not at each of the customer's events. */
  public Customer {
    requireNonNull(id, "Field 'id' is missing.");
    Windows.months(ZoneId.of(requireNonNull(zone, "Field 'zone' is missing.")), anchorDay);
  }

  Terms terms() {
    return new Terms(zone, anchorDay, quota);
  }
}
