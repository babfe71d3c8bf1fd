package dev.tine.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifetimeTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "5, 86400",
    "1800000000, 86400",
    "1800000060, 86460",
    "2147483647, 0",
    "9223372036854775807, 0"
  })
  void anItemIsKeptForADayPastItsExpiryOrElseForever(long expires, int seconds) {
    Item item =
        new Item(
            new ItemKey(Table.STATE, "p", "s"), 1, new Attributes().with(Table.EXPIRES, expires));

    assertThat(Lifetime.seconds(item, Instant.ofEpochSecond(1_800_000_000))).isEqualTo(seconds);
  }
}
