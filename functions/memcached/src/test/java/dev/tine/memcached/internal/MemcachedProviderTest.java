package dev.tine.memcached.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tine.internal.store.StoreProviders;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemcachedProviderTest {
  @Test
  void theDriverIsFoundByItsSchemeAndOpensWithoutAServer() {
    URI url = URI.create("memcached://127.0.0.1:1,127.0.0.1:2");

    assertThat(StoreProviders.installed().open(url).kind())
        .isEqualTo("memcached")
        .isEqualTo(StoreProviders.kindOf(url));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"memcached://a/b | path", "memcached://a,a:11211 | twice"})
  void aWrongUrlIsRefusedWithItsFault(URI url, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new MemcachedProvider().open(url))
        .withMessageContaining(fault);
  }
}
