package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SoakIT {
  /** Five kills are one of each kind in the cycle, with the shard split in their midst. */
  @Test
  void aShortSoakLosesDoublesAndTearsNothing() throws IOException {
    assertThat(Tine.run(Tine.packaged(Tine.command("soak", "--kills", "5"))).success())
        .matches("5 kills, [1-9]\\d+ records, [1-9]\\d* reads: 0 lost, 0 doubled, 0 torn");
  }
}
