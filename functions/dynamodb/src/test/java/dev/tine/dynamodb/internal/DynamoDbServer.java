package dev.tine.dynamodb.internal;

import dev.tine.emulators.internal.Emulator;
import dev.tine.emulators.internal.Tables;
import java.net.URI;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** The DynamoDB that the property {@code tine.endpoint} names, or else an emulator of its own. */
final class DynamoDbServer implements AutoCloseable {
  static {
    ClientSettings.systemProperties().forEach(System::setProperty);
  }

  private final String given = System.getProperty("tine.endpoint", "");
  private final Emulator emulator = given.isEmpty() ? Emulator.dynamoDb() : null;

  URI endpoint() {
    return emulator == null ? URI.create(given) : emulator.endpoint();
  }

  Tables newTables() {
    return Tables.create(endpoint(), "test-" + UUID.randomUUID());
  }

  /** A client with the settings that ship. */
  static DynamoDbClient client(URI endpoint) {
    return ClientSettings.build(
        ClientSettings.builder()
            .endpointOverride(endpoint)
            .region(Region.US_EAST_1)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test"))));
  }

  @Override
  public void close() {
    if (emulator != null) {
      emulator.close();
    }
  }
}
