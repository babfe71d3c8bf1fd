package dev.tine.local.internal.stack;

import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;

/**
 * How a stack answers one request for its status.
 *
 * @param detail why it was refused, or "" if it was not
 */
record StatusProbe(int code, String detail) {
  static StatusProbe of(URI front) throws IOException {
    HttpURLConnection http =
        (HttpURLConnection) front.resolve("/status").toURL().openConnection(Proxy.NO_PROXY);
    int code = http.getResponseCode();
    try (InputStream problem = http.getErrorStream()) {
      return new StatusProbe(
          code, problem == null ? "" : Wire.JSON.readTree(problem).path("detail").asText());
    } finally {
      http.disconnect();
    }
  }

  boolean isUnavailable() {
    return code == HttpURLConnection.HTTP_UNAVAILABLE;
  }
}
