package dev.tine.cassandra.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TombstonesTest {
  @ParameterizedTest
  @CsvSource({
    "60, 864000, 864001",
    "864000, 864000, 864001",
    "900000, 864000, 900000",
    "1, 0, 1",
    "0, 864000, 0",
    "60, 2147483647, 0"
  })
  void aTtlOutlastsTheGracePeriodOrIsNone(int seconds, int gcGraceSeconds, int ttl) {
    assertThat(Tombstones.ttl(seconds, gcGraceSeconds, Instant.parse("2027-01-01T00:00:00Z")))
        .isEqualTo(ttl);
  }
}
