package dev.tine.internal.keys;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a range asks for: a span of encoded keys to read, and a test for the few keys in it
 * that are not wanted. Each method that takes a bound returns a narrower selection, and throws
 * {@link IllegalArgumentException} if the bound is no value of its part.
 */
public final class Selection {
  /** No zone is this far from UTC. */
  private static final Duration ANY_OFFSET = Duration.ofDays(1);

  /** Every window's name starts with a year, and what follows the year sorts before this. */
  private static final String AFTER_THE_YEAR = "~";

  private final KeyShape<?> keys;
  private final String prefix;
  private final int depth;
  private final KeySpan span;
  private final Predicate<String> wanted;

  private Selection(
      KeyShape<?> keys, String prefix, int depth, KeySpan span, Predicate<String> wanted) {
    this.keys = keys;
    this.prefix = prefix;
    this.depth = depth;
    this.span = span;
    this.wanted = wanted;
  }

  /** The keys that start with these parts, as people write them. With none, all keys. */
  public static Selection of(KeyShape<?> keys, List<? extends @Nullable String> parts) {
    String prefix = parts.isEmpty() ? "" : keys.prefix(parts);
    return new Selection(keys, prefix, parts.size(), KeySpan.of(prefix), key -> true);
  }

  public KeySpan span() {
    return span;
  }

  /** Whether a key is selected. */
  public boolean has(String key) {
    return span.contains(key) && wanted.test(key);
  }

  /** Keeps the keys whose next part is this or later. A window's bound may also be a time. */
  public Selection from(String bound) {
    return timeOf(bound).map(this::from).orElseGet(() -> with(span.from(encoded(bound))));
  }

  /** Keeps the keys whose next part is before this. A window's bound may also be a time. */
  public Selection to(String bound) {
    return timeOf(bound).map(this::to).orElseGet(() -> with(span.under(encoded(bound))));
  }

  /** Keeps the windows that start at this time or later. */
  public Selection from(Instant bound) {
    KeyWindows windows = requireWindowNext();
    Instant time = WindowScheme.nearestTime(bound);
    Selection narrower;
    if (windows instanceof KeyWindows.Shared shared) {
      narrower = with(span.from(prefix + KeyText.part(shared.scheme().lastStarted(time).name())));
    } else if (windows instanceof KeyWindows.Own) {
      narrower = with(span.from(prefix + year(time.minus(ANY_OFFSET))));
    } else {
      narrower = with(span.under(KeyText.past(encoded(time.toString()))));
    }
    return narrower.where(key -> !keys.windowOf(key).start().isBefore(bound));
  }

  /** Keeps the windows that start before this time. */
  public Selection to(Instant bound) {
    KeyWindows windows = requireWindowNext();
    Instant time = WindowScheme.nearestTime(bound);
    Selection narrower;
    if (windows instanceof KeyWindows.Shared shared) {
      String last = prefix + KeyText.part(shared.scheme().lastStarted(time).name());
      narrower = with(span.under(KeyText.past(last)));
    } else if (windows instanceof KeyWindows.Own) {
      narrower = with(span.under(prefix + year(time.plus(ANY_OFFSET)) + AFTER_THE_YEAR));
    } else {
      narrower = with(span.from(encoded(time.toString())));
    }
    return narrower.where(key -> keys.windowOf(key).start().isBefore(bound));
  }

  /** Keeps the keys of the window with this name. */
  public Selection inWindow(String name) {
    if (!keys.hasWindowSecond()) {
      throw new IllegalArgumentException("These keys have no window: " + keys.partNames() + ".");
    }
    String part = keys.part(1, name);
    if (depth == 0) {
      return with(span.inWindow(part)).where(key -> key.startsWith(part, KeyText.firstLength(key)));
    }
    String both = span.first() + part;
    return with(span.from(both).under(KeyText.past(both)));
  }

  /** Keeps the keys that follow a page of this state. */
  public Selection after(Cursor cursor, String state) {
    String key = KeyText.bounded("The cursor", cursor.second());
    if (!cursor.first().equals(state) || !key.startsWith(prefix) || !key.endsWith("#")) {
      throw Cursor.foreign(null);
    }
    return with(span.after(key));
  }

  private Selection with(KeySpan narrower) {
    return new Selection(keys, prefix, depth, narrower, wanted);
  }

  /** Keeps the keys that pass a test. */
  public Selection where(Predicate<String> test) {
    return new Selection(keys, prefix, depth, span, wanted.and(test));
  }

  private String encoded(String nextPart) {
    if (depth == keys.partNames().size()) {
      throw new IllegalArgumentException(
          "The prefix has all of the key's parts, %s, so none is left to bound."
              .formatted(keys.partNames()));
    }
    return KeyText.bounded("A key", prefix + keys.part(depth, nextPart));
  }

  /** The time that a bound spells, if a window comes next. A window's name has no T, or is one. */
  private Optional<Instant> timeOf(String bound) {
    if (keys.windowsAt(depth).isEmpty() || bound.indexOf('T') < 0) {
      return Optional.empty();
    }
    try {
      return Optional.of(Instant.parse(bound));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'%s' is not a window, nor a time such as 2026-03-01T10:30:00Z.".formatted(bound), e);
    }
  }

  private KeyWindows requireWindowNext() {
    return keys.windowsAt(depth)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "A time bounds a window, and none follows the first %s of the key's parts, %s."
                        .formatted(depth, keys.partNames())));
  }

  private static String year(Instant time) {
    return String.format(Locale.ROOT, "%04d", time.atOffset(ZoneOffset.UTC).getYear());
  }
}
