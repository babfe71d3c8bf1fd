package dev.tine.bench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.emulators.internal.Tables;
import dev.tine.internal.store.ItemKey;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;

/** The events of packaged functions. Tine's are whole, as AWS sends them. */
final class Events {
  static final String ALL_COMMITTED = "{\"batchItemFailures\":[]}";

  private static final String RECORD =
      """
      {"kinesis":{"kinesisSchemaVersion":"1.0","partitionKey":"1","sequenceNumber":"%1$s",\
      "data":"%2$s","approximateArrivalTimestamp":1798000000.123},"eventSource":"aws:kinesis",\
      "eventVersion":"1.0","eventID":"shardId-000000000000:%1$s","eventName":"aws:kinesis:record",\
      "invokeIdentityArn":"arn:aws:iam::000000000000:role/ingest","awsRegion":"us-east-1",\
      "eventSourceARN":"%3$s"}\
      """;

  private static final String REQUEST =
      """
      {"version":"2.0","routeKey":"GET /drpc/{function}/{args+}","rawPath":"%1$s",\
      "rawQueryString":"","headers":{"accept":"*/*","host":"api.example.com",\
      "user-agent":"curl/8.5.0","x-forwarded-for":"192.0.2.1","x-forwarded-port":"443",\
      "x-forwarded-proto":"https"},"requestContext":{"accountId":"000000000000","apiId":"api",\
      "domainName":"api.example.com","http":{"method":"GET","path":"%1$s","protocol":"HTTP/1.1",\
      "sourceIp":"192.0.2.1","userAgent":"curl/8.5.0"},"requestId":"1","stage":"$default",\
      "timeEpoch":1798000000123},"pathParameters":{"function":"%2$s","args":"%3$s"},\
      "isBase64Encoded":false}\
      """;

  private long sent;

  /** The next batch of the one shard. */
  String kinesis(List<String> records) {
    StringJoiner event = new StringJoiner(",", "{\"Records\":[", "]}");
    for (String record : records) {
      String data = Base64.getEncoder().encodeToString(record.getBytes(UTF_8));
      event.add(RECORD.formatted(Writer.sequenceNumber(sent++), data, Writer.STREAM_ARN));
    }
    return event.toString();
  }

  static String drpc(String args) {
    return REQUEST.formatted("/drpc/" + Job.FUNCTION + "/" + args, Job.FUNCTION, args);
  }

  /** What either bare handler takes. */
  static String bare(Tables tables, List<ItemKey> keys) {
    StringJoiner event = new StringJoiner("\n").add(tables.state());
    keys.forEach(key -> event.add(key.partition()).add(key.sort()));
    return event.toString();
  }
}
