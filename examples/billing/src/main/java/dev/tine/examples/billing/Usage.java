package dev.tine.examples.billing;

import dev.tine.CloudEvent;
import dev.tine.Windows;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event with its customer's periods. Whatever throws here makes the event a dead letter. */
record Usage(CloudEvent<Data> event, Windows periods) {
  /** The data of an event of either type. */
  record Data(
      @Nullable String model,
      @Nullable Long tokens,
      @Nullable String user,
      @Nullable BigDecimal gb) {}

  static Usage of(CloudEvent<Data> event, @Nullable Customer customer) {
    if (customer == null) {
      throw new IllegalArgumentException("There is no customer '" + event.subject() + "' yet.");
    }
    return new Usage(event, customer.periods());
  }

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
