package dev.tine.functions.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.functions.internal.ServiceClient.Service;
import dev.tine.ingest.internal.SourceApi;
import dev.tine.lambda.internal.Settings;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/** Reaches sources by their ARNs, with the function's own role. Only a close makes a client. */
final class BoundSources implements SourceApi {
  private final Settings settings;
  private final RequestLog log;
  private final Map<URI, ServiceClient> kinesis = new ConcurrentHashMap<>();
  private final Map<URI, ServiceClient> sqs = new ConcurrentHashMap<>();

  BoundSources(Settings settings, RequestLog log) {
    this.settings = settings;
    this.log = log;
  }

  @Override
  public JsonNode call(String arn, String action, Map<String, ?> request) throws IOException {
    // arn:PARTITION:SERVICE:REGION:ACCOUNT:NAME
    String[] parts = arn.split(":", 6);
    if (parts.length < 6 || !List.of("kinesis", "sqs").contains(parts[2])) {
      throw new IOException("It is not the ARN of a Kinesis stream or a queue.");
    }
    Service service = parts[2].equals("sqs") ? Service.SQS : Service.KINESIS;
    URI endpoint = service.endpoint(settings, parts[1], parts[3]);
    Map<String, Object> whole = new HashMap<>(request);
    if (service == Service.SQS) {
      whole.put("QueueUrl", endpoint.resolve("/" + parts[4] + "/" + parts[5]).toString());
    }
    return (service == Service.SQS ? sqs : kinesis)
        .computeIfAbsent(
            endpoint,
            same ->
                new ServiceClient(
                    service, endpoint, parts[3], DefaultCredentialsProvider.builder().build(), log))
        .call(arn, action, whole);
  }
}
