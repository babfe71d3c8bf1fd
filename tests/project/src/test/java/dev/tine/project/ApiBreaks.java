package dev.tine.project;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Compares two {@linkplain ApiListing listings} for changes that could break a program. */
final class ApiBreaks {
  private ApiBreaks() {}

  /** Every promise that is gone, and every new restriction that an old program could run into. */
  static List<String> between(Collection<String> released, Collection<String> now) {
    Stream<String> gone =
        released.stream().filter(line -> !isRestriction(line) && !now.contains(line));
    Stream<String> imposed =
        now.stream()
            .filter(line -> isRestriction(line) && !released.contains(line))
            .filter(line -> bindsOldPrograms(line, released));
    return Stream.concat(gone.map("No longer true: "::concat), imposed.map("New: "::concat))
        .toList();
  }

  private static boolean isRestriction(String line) {
    return ApiListing.RESTRICTIONS.stream().anyMatch(word -> line.endsWith(" is " + word));
  }

  private static boolean bindsOldPrograms(String restriction, Collection<String> released) {
    String type = restriction.substring(0, restriction.indexOf(' '));
    if (released.stream().noneMatch(line -> line.startsWith(type + " "))) {
      return false;
    }
    int which = restriction.lastIndexOf(" which is ");
    if (which < 0) {
      return true;
    }
    return restriction.endsWith(" is abstract")
        ? couldBeExtended(type, released)
        : released.contains(restriction.substring(0, which));
  }

  private static boolean couldBeExtended(String type, Collection<String> released) {
    return !released.contains(type + " is sealed")
        && !released.contains(type + " is final")
        && released.stream()
            .filter(line -> line.startsWith(type + " "))
            .anyMatch(
                line -> line.matches("\\S+ (is [a-z ]*(interface|annotation)|has \\w+ <init>).*"));
  }
}
