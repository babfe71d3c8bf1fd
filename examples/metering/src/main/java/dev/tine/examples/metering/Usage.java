package dev.tine.examples.metering;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * One use of a meter. Every field is required: an event that the constructor refuses becomes a dead
 * letter, with the message as its cause.
 *
 * @param id names the event, so that a copy of it is dropped
 * @param customer who pays
 * @param meter what was used
 * @param quantity how much; a negative one corrects an earlier event
 * @param user who used it
 * @param time when, which decides the day and the month that it is billed in
 */
public record Usage(
    String id, String customer, String meter, BigDecimal quantity, String user, Instant time) {

  private static final int WHOLE_DIGITS = 20;

  /** Enough for the smallest double with all of its 17 digits. It bounds the size of a total. */
  private static final int DECIMAL_PLACES = 340;

  /** Checks the event. */
  public Usage {
    requireName("id", id);
    requireName("customer", customer);
    requireName("meter", meter);
    requireName("user", user);
    require("time", time);
    require("quantity", quantity);
    BigDecimal digits = quantity.stripTrailingZeros();
    if (digits.precision() - digits.scale() > WHOLE_DIGITS || digits.scale() > DECIMAL_PLACES) {
      throw new IllegalArgumentException(
          "'quantity' may have %s digits before the point and %s after."
              .formatted(WHOLE_DIGITS, DECIMAL_PLACES));
    }
  }

  /** The UTC day of the event. */
  LocalDate day() {
    return LocalDate.ofInstant(time, ZoneOffset.UTC);
  }

  /** Usage under "acme " would be missing from acme's invoice, and nothing would show it. */
  private static void requireName(String field, String name) {
    require(field, name);
    if (name.isEmpty() || !name.equals(name.strip())) {
      throw new IllegalArgumentException(
          "'" + field + "' is empty, or starts or ends with white space.");
    }
  }

  private static void require(String field, @Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException("'" + field + "' is missing.");
    }
  }
}
