package dev.tine.examples.billing;

import dev.tine.Codec;
import dev.tine.Codecs;
import dev.tine.Windows;
import java.time.Instant;
import java.time.ZoneId;

/**
 * One version of a customer's terms.
 *
 * @param quota tokens in a period
 */
public record Terms(String zone, int anchorDay, long quota) {
  /** What this job stored before its terms were dated. */
  record V1(String id, String zone, int anchorDay, long quota, Instant updated) {}

  static Codec<Terms> codec() {
    return Codecs.json(Terms.class)
        .upgradedFrom(
            Codecs.json(V1.class), old -> new Terms(old.zone(), old.anchorDay(), old.quota()));
  }

  Windows months() {
    return Windows.months(ZoneId.of(zone), anchorDay);
  }

  Windows days() {
    return Windows.days(ZoneId.of(zone));
  }

  /** Whether so many tokens are 80% of the quota or more. */
  boolean isNearQuota(long tokens) {
    return tokens >= quota - quota / 5;
  }
}
