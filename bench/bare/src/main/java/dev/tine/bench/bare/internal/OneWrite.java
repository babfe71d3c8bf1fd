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
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** Adds one to a counter. The event is a table, a partition key and a sort key, a line each. */
@Named("ingest")
@Singleton
public final class OneWrite implements RequestStreamHandler {
  private final DynamoDbClient client;

  @Inject
  public OneWrite(DynamoDbClient client) {
    this.client = client;
  }

  @Override
  public void handleRequest(InputStream event, OutputStream reply, Context context)
      throws IOException {
    String[] lines = new String(event.readAllBytes(), UTF_8).split("\n", -1);
    client.updateItem(
        UpdateItemRequest.builder()
            .tableName(lines[0])
            .key(Map.of("pk", AttributeValue.fromS(lines[1]), "sk", AttributeValue.fromS(lines[2])))
            .updateExpression("ADD val :one")
            .expressionAttributeValues(Map.of(":one", AttributeValue.fromN("1")))
            .build());
    reply.write("{}".getBytes(UTF_8));
  }
}
