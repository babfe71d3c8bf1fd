package dev.tine.upgrade.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;

/**
 * What an earlier release has stored, as lines of DynamoDB's JSON. A dump is never written again: a
 * release that cannot open one needs a migration.
 */
final class Dump {
  private Dump() {}

  /** Puts each line's item in its table or in Cassandra, or its file in S3. */
  static void load(String resource, Site site) {
    for (JsonNode line : read(resource).lines().map(Site::json).toList()) {
      if (line.has("file")) {
        site.s3.put(line.get("file").asText(), bytes(line.get("bytes")));
        continue;
      }
      Map<String, Object> attributes = new TreeMap<>();
      line.get("item").properties().forEach(a -> attributes.put(a.getKey(), value(a.getValue())));
      String table = line.get("table").asText();
      boolean bound = table.equals("CASSANDRA");
      Item item = ItemFormat.decode(bound ? Table.STATE : Table.valueOf(table), attributes);
      Site.force(bound ? site.cassandra : site.tables, item);
    }
  }

  /** Puts in S3 the files of one JSON object. */
  static void loadFiles(String resource, Site site) {
    Site.json(read(resource))
        .properties()
        .forEach(file -> site.s3.put(file.getKey(), bytes(file.getValue())));
  }

  private static String read(String resource) {
    try (InputStream raw = Dump.class.getResourceAsStream(resource);
        InputStream in = resource.endsWith(".gz") ? new GZIPInputStream(raw) : raw) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Object value(JsonNode typed) {
    if (typed.has("N")) {
      return new BigDecimal(typed.get("N").asText());
    }
    return typed.has("B") ? bytes(typed.get("B")) : typed.get("S").asText();
  }

  private static Bytes bytes(JsonNode base64) {
    return new Bytes(Base64.getDecoder().decode(base64.asText()));
  }
}
