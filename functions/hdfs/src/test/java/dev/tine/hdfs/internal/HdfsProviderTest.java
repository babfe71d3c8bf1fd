package dev.tine.hdfs.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tine.internal.store.StoreProviders;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HdfsProviderTest {
  @Test
  void theDriverIsFoundByItsSchemeAndOpensWithoutAServer() {
    URI url = URI.create("webhdfs://127.0.0.1:1,127.0.0.1:2/a/b?user=me");

    assertThat(StoreProviders.installed().open(url).kind())
        .isEqualTo("hdfs")
        .isEqualTo(StoreProviders.kindOf(url));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"webhdfs://host | no folder", "webhdfs://host/a/../b | folders"})
  void aWrongUrlIsRefusedWithItsFault(URI url, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new HdfsProvider().open(url))
        .withMessageContaining(fault);
  }
}
