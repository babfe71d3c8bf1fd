package dev.tine.bench.bare.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;

/** Sums counters. The event is a table, then each partition key and sort key, a line each. */
@Named("query")
@Singleton
public final class OneRead implements RequestStreamHandler {
  private final DynamoDbClient client;

  @Inject
  public OneRead(DynamoDbClient client) {
    this.client = client;
  }

  @Override
  public void handleRequest(InputStream event, OutputStream reply, Context context)
      throws IOException {
    String[] lines = new String(event.readAllBytes(), UTF_8).split("\n", -1);
    List<Map<String, AttributeValue>> keys = new ArrayList<>();
    for (int i = 1; i < lines.length; i += 2) {
      keys.add(
          Map.of("pk", AttributeValue.fromS(lines[i]), "sk", AttributeValue.fromS(lines[i + 1])));
    }
    KeysAndAttributes wanted = KeysAndAttributes.builder().keys(keys).consistentRead(true).build();
    BatchGetItemRequest request =
        BatchGetItemRequest.builder().requestItems(Map.of(lines[0], wanted)).build();
    long sum = 0;
    for (Map<String, AttributeValue> item :
        client.batchGetItem(request).responses().getOrDefault(lines[0], List.of())) {
      sum += Long.parseLong(Objects.requireNonNull(item.get("val")).n());
    }
    reply.write(Long.toString(sum).getBytes(UTF_8));
  }
}
