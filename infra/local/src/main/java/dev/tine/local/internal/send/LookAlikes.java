package dev.tine.local.internal.send;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Finds two values of a field that may be one name, such as acme and ACME. They may as well be two,
 * so only the user can tell.
 */
final class LookAlikes {
  /** These bound the memory that it takes. */
  private static final int MOST_NAMES = 10_000;

  private static final int LONGEST_NAME = 100;

  private final Map<String, Name> seen = new HashMap<>();
  private Optional<String> pair = Optional.empty();

  private record Name(String text, long line) {}

  void add(String text, long line) {
    if (pair.isPresent() || text.length() > LONGEST_NAME) {
      return;
    }
    String folded =
        Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT).strip();
    String key = folded.endsWith(".") ? folded.substring(0, folded.length() - 1) : folded;
    Name first = seen.get(key);
    if (first == null && seen.size() < MOST_NAMES) {
      seen.put(key, new Name(text, line));
    } else if (first != null && !first.text().equals(text)) {
      pair =
          Optional.of(
              "Lines %d and %d have '%s' and '%s'"
                  .formatted(first.line(), line, first.text(), text));
    }
  }

  /** The first pair, as the start of a sentence. */
  Optional<String> pair() {
    return pair;
  }
}
