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
  @CsvSource({"cassandra-1a.elb.us-east-1.amazonaws.com", "cassandra.us-east-1.example.com"})
  void aClusterOfYourOwnIsNotTakenForAmazonKeyspaces(String host) {
    assertThat(Options.of(URI.create("cassandra://" + host + "/k")).describe()).contains(host);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cassandra://a | keyspace",
        "cassandra://a/k;drop | keyspace",
        "cassandra://cassandra.eu-west-1.amazonaws.com:9142/k | Amazon Keyspaces is not supported",
        "cassandra://a,Cassandra-FIPS.us-gov-west-1.amazonaws.com:9142/k | Amazon Keyspaces is not supported",
        "cassandra://cassandra.cn-north-1.amazonaws.com.cn:9142/k | Amazon Keyspaces is not supported",
        "cassandra://cassandra.us-east-1.api.aws:9142/k | Amazon Keyspaces is not supported",
        "cassandra://vpce-1a-2b.cassandra.us-east-1.vpce.amazonaws.com:9142/k | Amazon Keyspaces is not supported",
        "cassandra://a/k?tls=yes | true or false"
      })
  void aWrongUrlIsRefusedWithItsFault(URI url, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new CassandraProvider().open(url))
        .withMessageContaining(fault);
  }
}
