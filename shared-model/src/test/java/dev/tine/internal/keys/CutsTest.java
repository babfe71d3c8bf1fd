package dev.tine.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CutsTest {
  /** Here the clocks went back from 00:01 on a Sunday to the Saturday. */
  @Test
  void theWindowsOfATimeDoNotDependOnTheTimesBeforeIt() {
    ZoneId zone = ZoneId.of("America/St_Johns");
    Instant change = Instant.parse("2010-11-07T02:31:00Z");
    Random random = new Random(1);
    for (Cuts cuts :
        List.of(
            new Cuts.Fixed(60, 60),
            new Cuts.Fixed(90, 60),
            new Periods.Weeks(zone, DayOfWeek.SUNDAY))) {
      WindowScheme scheme = new WindowScheme(cuts, null, null);
      RecentWindows recent = new RecentWindows(scheme);
      for (int i = 0; i < 2_000; i++) {
        Instant time = change.plusMillis(500L * random.nextInt(-300, 300));
        assertThat(recent.containing(time)).isEqualTo(scheme.containing(time));
      }
    }
  }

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
