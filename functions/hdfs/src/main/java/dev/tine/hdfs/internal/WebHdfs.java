package dev.tine.hdfs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.store.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;

/** Sends WebHDFS requests about the paths under one folder, to whichever name node is active. */
final class WebHdfs {
  private static final int CONNECT_MILLIS = 2_000;
  private static final int READ_MILLIS = 15_000;

  private final List<String> nameNodes;
  private final String root;
  private final String user;
  private volatile int active;

  /**
   * Makes a client, which sends nothing yet.
   *
   * @param nameNodes the scheme, host and port of each
   * @param root the folder's absolute path, which ends in a slash
   */
  WebHdfs(List<String> nameNodes, String root, String user) {
    this.nameNodes = nameNodes;
    this.root = root;
    this.user = user;
  }

  /** The absolute path of something under the folder. */
  String absolute(String path) {
    return root + path;
  }

  /** Says where a path is, for messages. */
  String describe(String path) {
    return absolute(path) + " in HDFS at " + String.join(", ", nameNodes);
  }

  /**
   * Asks the active name node. The request may be sent more than once.
   *
   * @param operation the name of the operation, with any parameters after it
   */
  Reply ask(String method, String path, String operation) throws IOException {
    String target =
        "/webhdfs/v1"
            + absolute(path)
            + "?op="
            + operation
            + "&user.name="
            + URLEncoder.encode(user, UTF_8);
    int first = active;
    for (int tried = 1; ; tried++) {
      int node = (first + tried - 1) % nameNodes.size();
      try {
        Reply reply = send(method, nameNodes.get(node) + target, Bytes.EMPTY);
        if (reply.isStandby()) {
          throw reply.failure();
        }
        active = node;
        return reply;
      } catch (IOException e) {
        // One more try than there are nodes, since a kept connection may have been closed.
        if (tried > nameNodes.size()) {
          throw e;
        }
      }
    }
  }

  /** Sends one request, and follows no redirect. */
  static Reply send(String method, String url, Bytes content) throws IOException {
    if (!(URI.create(url).toURL().openConnection() instanceof HttpURLConnection http)) {
      throw new IOException("The name node redirects to something that is not HTTP: " + url);
    }
    http.setRequestMethod(method);
    http.setInstanceFollowRedirects(false);
    http.setConnectTimeout(CONNECT_MILLIS);
    http.setReadTimeout(READ_MILLIS);
    if (method.equals("PUT")) {
      http.setDoOutput(true);
      http.setRequestProperty("Content-Type", "application/octet-stream");
      if (content.size() > 0) {
        http.setFixedLengthStreamingMode(content.size());
      }
      try (OutputStream out = http.getOutputStream()) {
        out.write(content.array());
      }
    }
    int status = http.getResponseCode();
    try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      return new Reply(
          status,
          Objects.requireNonNullElse(http.getHeaderField("Location"), ""),
          in == null ? Bytes.EMPTY : readWhole(in, http.getContentLength()));
    }
  }

  /**
   * The JDK takes a connection that is closed early for the end of the body, so count the bytes.
   */
  private static Bytes readWhole(InputStream in, int length) throws IOException {
    if (length < 0) {
      return new Bytes(in.readAllBytes());
    }
    byte[] body = new byte[length];
    if (in.readNBytes(body, 0, length) < length) {
      throw new IOException("The reply was cut short.");
    }
    return new Bytes(body);
  }
}
