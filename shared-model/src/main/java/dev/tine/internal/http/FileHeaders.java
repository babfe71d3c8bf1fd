package dev.tine.internal.http;

import dev.tine.internal.TineException;
import dev.tine.internal.ingest.Ingestor.Elsewhere;
import java.util.Locale;
import java.util.Map;

/** The headers by which a request says that it is part of a file, for the failure limit. */
public final class FileHeaders {
  private static final String RECORDS = "Tine-Other-Records";
  private static final String FAILURES = "Tine-Other-Failures";

  private FileHeaders() {}

  public static Map<String, String> of(Elsewhere rest) {
    return Map.of(RECORDS, Long.toString(rest.records()), FAILURES, Long.toString(rest.failures()));
  }

  /** Reads headers whose names are in lower case. */
  public static Elsewhere read(Map<String, String> headers) {
    return new Elsewhere(count(headers, RECORDS), count(headers, FAILURES));
  }

  private static long count(Map<String, String> headers, String name) {
    String value = headers.getOrDefault(name.toLowerCase(Locale.ROOT), "0");
    if (!value.matches("[0-9]{1,15}")) {
      throw new TineException(
          TineException.Kind.BAD_REQUEST, "The header " + name + " must be a whole number.");
    }
    return Long.parseLong(value);
  }
}
