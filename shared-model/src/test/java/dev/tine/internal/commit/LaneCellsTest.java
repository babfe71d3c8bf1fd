package dev.tine.internal.commit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaneCellsTest {
  @ParameterizedTest
  @CsvSource({"100, 10", "256, 24", "8192, 24"})
  void aSmallFunctionRemembersFewerCells(long heapMegabytes, long keptMegabytes) {
    assertThat(LaneCells.keptBytes(heapMegabytes << 20)).isEqualTo(keptMegabytes << 20);
  }
}
