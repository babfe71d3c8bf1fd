package dev.tine.dynamodb.internal;

import dev.tine.emulators.internal.Emulator;
import dev.tine.emulators.internal.Tables;
import java.net.URI;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClientBuilder;

/** The DynamoDB that the property {@code tine.endpoint} names, or else an emulator of its own. */
final class DynamoDbServer implements AutoCloseable {
  private final String given = System.getProperty("tine.endpoint", "");
  private final Emulator emulator = given.isEmpty() ? Emulator.dynamoDb() : null;

  URI endpoint() {
    return emulator == null ? URI.create(given) : emulator.endpoint();
  }

  Tables newTables() {
    return Tables.create(endpoint(), "test-" + UUID.randomUUID());
  }

  static DynamoDbClientBuilder client(URI endpoint) {
    return DynamoDbClient.builder()
        .endpointOverride(endpoint)
        .region(Region.US_EAST_1)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
        .httpClientBuilder(UrlConnectionHttpClient.builder());
  }

  /** A client that retries once and at once, so that faults also get past it. */
  static DynamoDbClient clientOfTwoAttempts(URI endpoint) {
    RetryStrategy retries =
        AwsRetryStrategy.standardRetryStrategy().toBuilder()
            .maxAttempts(2)
            .backoffStrategy(BackoffStrategy.retryImmediately())
            .throttlingBackoffStrategy(BackoffStrategy.retryImmediately())
            .circuitBreakerEnabled(false)
            .build();
    return client(endpoint).overrideConfiguration(config -> config.retryStrategy(retries)).build();
  }

  @Override
  public void close() {
    if (emulator != null) {
      emulator.close();
    }
  }
}
