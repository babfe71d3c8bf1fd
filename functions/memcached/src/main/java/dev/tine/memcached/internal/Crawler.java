package dev.tine.memcached.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tine.internal.TineException;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.StoreUrl;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URLDecoder;
import java.util.function.ObjIntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Has a server's crawler name all its items, for which the client library has no call. The crawler
 * walks the hash table, since one that walks the LRU lists misses the items that move meanwhile.
 */
record Crawler(StoreUrl.Server address) {
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final Pattern ITEM = Pattern.compile("key=(\\S+) .*\\bsize=([0-9]+).*");

  /** Shows the name and the size of each item. */
  void crawl(ObjIntConsumer<String> visitor) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(address.host(), address.port()), TIMEOUT_MILLIS);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write("lru_crawler metadump hash\r\n".getBytes(US_ASCII));
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
      for (String line = lines.readLine(); !"END".equals(line); line = lines.readLine()) {
        if (line == null || line.startsWith("BUSY") || line.contains("try again")) {
          throw new IOException(line == null ? "the connection was closed" : line);
        }
        Matcher item = ITEM.matcher(line);
        if (!item.matches()) {
          throw new TineException(
              TineException.Kind.CONFLICT,
              "Memcached at %s does not list its items: to 'lru_crawler metadump hash' it says '%s'."
                  .formatted(address, line));
        }
        visitor.accept(URLDecoder.decode(item.group(1), US_ASCII), Integer.parseInt(item.group(2)));
      }
    } catch (IOException e) {
      throw new StoreException("Listing the items of Memcached at " + address + " failed: " + e, e);
    }
  }
}
