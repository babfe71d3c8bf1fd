package dev.tine.testing;

import dev.tine.Windows;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/** The records of {@link Tariff}. */
sealed interface Trade {
  record Use(String id, String customer, Instant time, long tokens, String user, long gb)
      implements Trade {}

  record Terms(String customer, String zone, int day, Optional<Instant> since) implements Trade {
    Windows periods() {
      return Windows.months(ZoneId.of(zone), day);
    }
  }

  /** The price of a token, which a dated lookup finds. */
  record Price(long cents, Optional<Instant> since) implements Trade {
    static long orFree(Price price) {
      return price == null ? 0 : price.cents();
    }
  }

  /** The fee for a call, which a plain lookup finds. */
  record Fee(long cents, Instant time) implements Trade {}
}
