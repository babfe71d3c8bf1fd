package dev.tine.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.json.Json;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.state.Lateness;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Builds the JSON of replies, and keeps it within the limit. */
final class ReplyText {
  private ReplyText() {}

  /** Names and values in turn, in order. A value may be null. */
  static Map<String, @Nullable Object> fields(@Nullable Object... namesAndValues) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      fields.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
    }
    return fields;
  }

  static String object(@Nullable Object... namesAndValues) {
    return Json.write(fields(namesAndValues));
  }

  /** A page of items that are JSON already. */
  static String page(StringJoiner items, @Nullable Cursor next) {
    return "{\"items\":["
        + items
        + "],\"cursor\":"
        + Json.write(next == null ? null : next.encode())
        + "}";
  }

  static String time(long epochMillis) {
    return Instant.ofEpochMilli(epochMillis).toString();
  }

  /** The time of a close, or null if there has been none. */
  static @Nullable String closeTime(long epochMillis) {
    return epochMillis == Lateness.NO_CLOSE ? null : time(epochMillis);
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static String bounded(String json) {
    if (json.length() > Limits.REPLY_BYTES / 3) {
      requireRoom(json.getBytes(UTF_8).length);
    }
    return json;
  }

  /** Throws if a reply of at least this many bytes is too large. */
  static void requireRoom(int bytes) {
    if (bytes > Limits.REPLY_BYTES) {
      throw new TineException(
          Kind.TOO_LARGE,
          "The reply would take more than "
              + Limits.REPLY_BYTES
              + " bytes. Ask for less at a time.");
    }
  }
}
