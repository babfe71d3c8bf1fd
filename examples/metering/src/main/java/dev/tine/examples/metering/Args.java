package dev.tine.examples.metering;

import java.time.YearMonth;
import java.time.format.DateTimeParseException;

/**
 * The arguments of a DRPC call. They are read from the right, as a name may have spaces in it. An
 * {@link IllegalArgumentException} reaches the caller as a 400 with its message.
 *
 * @param name a customer or a meter
 * @param month such as 2026-03
 */
record Args(String name, String month) {
  private static final String CUSTOMER_USAGE = "Expected CUSTOMER MONTH, such as 'acme 2026-03'.";
  private static final String TOP_USAGE = "Expected METER MONTH COUNT, such as 'api 2026-03 10'.";

  /** A meter's month, and how many customers to list. */
  record Top(Args meter, int count) {}

  static Args customer(String args) {
    return nameAndMonth(args, CUSTOMER_USAGE);
  }

  static Top top(String args) {
    Cut cut = Cut.atLastSpace(args, TOP_USAGE);
    if (!cut.last().matches("[0-9]{1,9}")) {
      throw new IllegalArgumentException(TOP_USAGE);
    }
    return new Top(nameAndMonth(cut.rest(), TOP_USAGE), Integer.parseInt(cut.last()));
  }

  private static Args nameAndMonth(String args, String usage) {
    Cut cut = Cut.atLastSpace(args, usage);
    try {
      return new Args(cut.rest(), YearMonth.parse(cut.last()).toString());
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(usage, e);
    }
  }

  private record Cut(String rest, String last) {
    static Cut atLastSpace(String args, String usage) {
      String text = args.strip();
      int space = text.lastIndexOf(' ');
      if (space < 0) {
        throw new IllegalArgumentException(usage);
      }
      return new Cut(text.substring(0, space).strip(), text.substring(space + 1));
    }
  }
}
