package dev.tine.cassandra.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tine.internal.store.StoreProviders;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CassandraProviderTest {
  @Test
  void theDriverIsFoundByItsSchemeAndOpensWithoutAServer() {
    URI url =
        URI.create(
            "cassandra://127.0.0.1:1/shop?secret=arn:aws:secretsmanager:us-east-1:1:secret:a/b+c");

    assertThat(StoreProviders.installed().open(url).kind())
        .isEqualTo("cassandra")
        .isEqualTo(StoreProviders.kindOf(url));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cassandra://a | keyspace",
        "cassandra://a/k;drop | keyspace",
        "cassandra://a/k?tls=yes | true or false"
      })
  void aWrongUrlIsRefusedWithItsFault(URI url, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new CassandraProvider().open(url))
        .withMessageContaining(fault);
  }
}
