package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.internal.codec.Field;
import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * Refuses a file in which --set gives two records one event id. The stream would drop the second as
 * a repeat, though it may be usage of its own. A stream does not say which field its id is, so this
 * goes by their names.
 */
final class SharedIds {
  private static final int CHUNK_RECORDS = 1_000;
  private static final int CHUNK_CHARS = 1 << 20;

  /** The field that --set fills and that is named id. Without one, whole records are compared. */
  private final Optional<Field> id;

  private interface Sink {
    void accept(long digest, long line);
  }

  private SharedIds(Optional<Field> id) {
    this.id = id;
  }

  static void refuse(RecordFile records, List<Field> fields, Map<String, String> templates)
      throws IOException {
    List<Field> set =
        Template.all(templates, new FieldNames(fields)).stream()
            .filter(template -> !template.text().isEmpty())
            .map(Template::field)
            .toList();
    Predicate<Field> idLike = field -> FieldNames.folded(field.name()).matches(".*(id|key)");
    if (set.stream().anyMatch(idLike) || (!set.isEmpty() && fields.stream().noneMatch(idLike))) {
      new SharedIds(set.stream().filter(field -> field.name().equalsIgnoreCase("id")).findAny())
          .check(records);
    }
  }

  /** Holds eight bytes for each record, and reads the file again only to name the lines. */
  private void check(RecordFile records) throws IOException {
    LongStream.Builder digests = LongStream.builder();
    read(records, (digest, line) -> digests.add(digest));
    long[] sorted = digests.build().sorted().toArray();
    for (int i = 1; i < sorted.length; i++) {
      long shared = sorted[i];
      if (shared == sorted[i - 1]) {
        List<Long> lines = new ArrayList<>();
        read(
            records,
            (digest, line) -> {
              if (digest == shared && lines.size() < 2) {
                lines.add(line);
              }
            });
        throw TextFile.refusal(
            lines.get(1),
            ("gets the same event id from --set as line %s, so only one of them would count. To count"
                    + " both, add {#} and a name for the file to the id. If they are copies of one"
                    + " event, give --repeats")
                .formatted(lines.get(0)));
      }
    }
  }

  private void read(RecordFile records, Sink sink) throws IOException {
    records.forEachChunk(
        CHUNK_RECORDS,
        CHUNK_CHARS,
        chunk -> {
          for (int i = 0; i < chunk.records().size(); i++) {
            String identity = identity(chunk.records().get(i));
            if (!identity.isEmpty()) {
              UUID digest = UUID.nameUUIDFromBytes(identity.getBytes(UTF_8));
              sink.accept(
                  digest.getMostSignificantBits() ^ digest.getLeastSignificantBits(),
                  chunk.lines().get(i));
            }
          }
        });
  }

  /** It is empty for a record that has no id, and so becomes a dead letter. */
  private String identity(String record) {
    if (id.isEmpty()) {
      return record;
    }
    try {
      JsonNode fields = Wire.JSON.readTree(record);
      String text = fields.path(id.get().name()).asText();
      // A CloudEvent is known by its source and its id together.
      return text.isEmpty() ? "" : fields.path("source") + " " + text;
    } catch (IOException e) {
      return "";
    }
  }
}
