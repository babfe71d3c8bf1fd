package dev.tine.cassandra.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.internal.core.metadata.DefaultEndPoint;
import dev.tine.internal.store.StoreUrl;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameCheckTest {
  @ParameterizedTest
  @CsvSource({"localhost, localhost", "127.0.0.1, 127.0.0.1", "127.0.0.2, 127.0.0.1"})
  void aNodeIsCheckedAsTheUrlListsItOrElseByItsAddress(String listed, String checked)
      throws NoSuchAlgorithmException, UnknownHostException {
    SSLEngine engine =
        new NameCheck(SSLContext.getDefault(), List.of(new StoreUrl.Server(listed, 9042)))
            .newSslEngine(
                new DefaultEndPoint(
                    new InetSocketAddress(
                        InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 9042)));

    assertThat(engine.getPeerHost()).isEqualTo(checked);
    assertThat(engine.getSSLParameters().getEndpointIdentificationAlgorithm()).isEqualTo("HTTPS");
  }
}
