package dev.tine.examples.billing;

import dev.tine.CloudEvent;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event of either type. Whatever throws here makes the event a dead letter. */
record Usage(CloudEvent<Data> event) {
  /** The data of an event of either type. */
  record Data(
      @Nullable String model,
      @Nullable Long tokens,
      @Nullable String user,
      @Nullable BigDecimal gb) {}

  /** Tells the two types apart, and refuses a third, which would otherwise go unbilled. */
  boolean isTokens() {
    return switch (event.type()) {
      case "tokens" -> true;
      case "storage" -> false;
      default -> throw new IllegalArgumentException("The type must be 'tokens' or 'storage'.");
    };
  }

  String customer() {
    return event.subject();
  }

  Instant time() {
    return event.time();
  }

  Optional<String> model() {
    return Optional.ofNullable(event.data().model());
  }

  long tokens() {
    return required(event.data().tokens(), "tokens");
  }

  String user() {
    return required(event.data().user(), "user");
  }

  BigDecimal gb() {
    return required(event.data().gb(), "gb");
  }

  private static <T> T required(@Nullable T value, String field) {
    if (value == null) {
      throw new IllegalArgumentException("The data has no '" + field + "'.");
    }
    return value;
  }
}
