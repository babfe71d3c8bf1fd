package dev.tine.dynamodb.internal;

import dev.tine.conformance.internal.OrderedStoreConformance;
import dev.tine.emulators.internal.Tables;
import dev.tine.internal.store.OrderedStore;
import org.junit.jupiter.api.AutoClose;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

class DynamoDbStoreConformanceTest extends OrderedStoreConformance {
  @AutoClose static final DynamoDbServer SERVER = new DynamoDbServer();
  @AutoClose static final DynamoDbClient CLIENT = DynamoDbServer.client(SERVER.endpoint());

  @Override
  protected OrderedStore newStore() {
    Tables tables = SERVER.newTables();
    return new DynamoDbStore(CLIENT, tables.state(), tables.receipts());
  }
}
