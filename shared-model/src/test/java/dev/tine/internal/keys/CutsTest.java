package dev.tine.internal.keys;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CutsTest {
  @ParameterizedTest
  @CsvSource({
    "3600, 3600, windows of 1 hour",
    "172800, 300, windows of 2 days that start 5 minutes apart",
    "90, 1, windows of 90 seconds that start 1 second apart"
  })
  void aWrongNameIsToldTheWindowsInPlainWords(long size, long slide, String words) {
    WindowScheme scheme = new WindowScheme(new Cuts.Fixed(size, slide), null, null);

    assertThatThrownBy(() -> scheme.named("noon")).hasMessageContaining("has " + words + ", with");
  }
}
