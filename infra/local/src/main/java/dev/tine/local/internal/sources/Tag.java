package dev.tine.local.internal.sources;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names one record of one send. It travels as a partition key or a message attribute, so the stack
 * can tell a sender what is committed, and a send that is run again is recognised.
 */
record Tag(String send, int index) {
  /** The SQS message attribute that holds a tag. */
  static final String ATTRIBUTE = "tine.send";

  private static final Pattern FORM = Pattern.compile("tine-([0-9a-f-]{36})-(\\d{1,9})");

  static Optional<Tag> parse(String text) {
    Matcher matcher = FORM.matcher(text);
    return matcher.matches()
        ? Optional.of(new Tag(matcher.group(1), Integer.parseInt(matcher.group(2))))
        : Optional.empty();
  }

  String text() {
    return "tine-" + send + "-" + index;
  }
}
