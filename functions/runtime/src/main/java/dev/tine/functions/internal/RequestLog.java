package dev.tine.functions.internal;

import dev.tine.definition.internal.Variables;
import dev.tine.internal.store.FileStore;
import java.net.URI;
import software.amazon.awssdk.services.dynamodb.DynamoDbClientBuilder;

/**
 * Hears of every request that a function makes to AWS, so that the end-to-end tests can check each
 * against its role's policy. See {@link Variables#REQUEST_LOG}.
 */
public interface RequestLog {
  /** What a deployed function has. It leaves the clients as they are. */
  record None() implements RequestLog {
    @Override
    public void add(String service, String operation, String target, String file) {}

    @Override
    public DynamoDbClientBuilder watching(DynamoDbClientBuilder dynamoDb) {
      return dynamoDb;
    }

    @Override
    public FileStore watching(URI url, FileStore bucket) {
      return bucket;
    }
  }

  /**
   * Notes a request that is about to be made.
   *
   * @param target a table, a queue, a stream or a store, as one of the variables names it
   * @param file a file's name within that store, or else empty
   */
  void add(String service, String operation, String target, String file);

  default DynamoDbClientBuilder watching(DynamoDbClientBuilder dynamoDb) {
    return dynamoDb.overrideConfiguration(
        dynamoDb.overrideConfiguration().toBuilder()
            .addExecutionInterceptor(new LoggedTables(this))
            .build());
  }

  /** Logs the calls to a bucket, or to whatever stands in for one, as requests to S3. */
  default FileStore watching(URI url, FileStore bucket) {
    return new LoggedFiles(bucket, url.toString(), this);
  }
}
