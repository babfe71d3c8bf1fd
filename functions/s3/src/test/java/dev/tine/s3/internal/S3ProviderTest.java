package dev.tine.s3.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tine.internal.store.StoreProviders;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class S3ProviderTest {
  @Test
  void theDriverIsFoundByItsSchemeAndOpensWithoutAServer() {
    URI url = URI.create("s3://bucket/a/b/?endpoint=http://127.0.0.1:1");

    assertThat(StoreProviders.installed().open(url).kind())
        .isEqualTo("s3")
        .isEqualTo(StoreProviders.kindOf(url));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "s3://My_Bucket | name of a bucket",
        "s3://bucket/a%20b | folders",
        "s3://bucket?endpoint=localhost | http://HOST:PORT"
      })
  void aWrongUrlIsRefusedWithItsFault(URI url, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new S3Provider().open(url))
        .withMessageContaining(fault);
  }
}
