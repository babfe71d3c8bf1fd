package dev.tine.functions.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.ingest.internal.Buffer;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A Kinesis stream as a buffer. Each entry is a record of its own. */
record KinesisBuffer(String arn, ServiceClient kinesis) implements Buffer {
  @Override
  public int entriesPerCall() {
    return 500;
  }

  @Override
  public List<Refused> put(List<Entry> entries) throws IOException {
    List<Map<String, String>> records = entries.stream().map(KinesisBuffer::record).toList();
    // Only the ARN reaches a stream of another account, and the local emulator knows only names.
    String name = arn.substring(arn.indexOf('/') + 1);
    JsonNode results =
        kinesis
            .call("PutRecords", Map.of("StreamARN", arn, "StreamName", name, "Records", records))
            .path("Records");
    return IntStream.range(0, entries.size())
        .filter(i -> !results.path(i).hasNonNull("SequenceNumber"))
        .mapToObj(i -> new Refused(entries.get(i), "Kinesis answered " + results.path(i)))
        .toList();
  }

  private static Map<String, String> record(Entry entry) {
    return Map.of(
        "PartitionKey",
        entry.partitionKey(),
        "Data",
        Base64.getEncoder().encodeToString(entry.data().array()));
  }
}
