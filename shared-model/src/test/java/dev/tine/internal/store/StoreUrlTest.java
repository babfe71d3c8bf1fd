package dev.tine.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tine.internal.store.StoreUrl.Server;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreUrlTest {
  private static StoreUrl parse(String url) {
    return new StoreUrl(URI.create(url), "THE FORM", List.of("secret"));
  }

  @Test
  void serversKeepTheirOrderAndTakeTheDefaultPort() {
    assertThat(parse("x://B:2,my_host/").servers(9))
        .containsExactly(new Server("b", 2), new Server("my_host", 9));
    assertThat(parse("x://[::1]:2").servers(9)).containsExactly(new Server("[::1]", 2));
  }

  @Test
  void aFolderIsTheSameWithOrWithoutItsLastSlash() {
    assertThat(parse("x://a/b/c/").folder())
        .isEqualTo(parse("x://a/b/c").folder())
        .isEqualTo("b/c/");
    assertThat(parse("x://a/").folder()).isEqualTo(parse("x://a").folder()).isEmpty();
  }

  @Test
  void anOptionKeepsItsPlusAndEqualsSigns() {
    assertThat(parse("x://a?secret=b+c=d%26").option("secret")).contains("b+c=d&");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "x:a | nothing between",
        "x://me:hunter2@a | password",
        "x://a?password=hunter2 | unknown option 'password'",
        "x://a?secret | one value",
        "x://a?secret=1&secret=2 | one value",
        "x://a#b | '#'",
        "x://a,,b | not a host",
        "x://a:70000 | no port"
      })
  void aWrongUrlIsRefusedWithItsFaultAndNeverItsPassword(String url, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse(url).servers(9))
        .withMessageContainingAll(fault, "THE FORM")
        .withMessageNotContaining("hunter2");
  }
}
