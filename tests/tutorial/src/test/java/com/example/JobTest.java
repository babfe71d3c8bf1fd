package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.testing.FaultSimulation;
import dev.tine.testing.LocalDriver;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobTest {
  private static final String[] LOG = {
    "::1 - - [01/Mar/2026:10:00:05 +0000] \"GET / HTTP/1.1\" 200 512",
    "::1 - - [01/Mar/2026:11:00:59 +0100] \"GET /a\\\" 200 HTTP/1.1\" 404 153",
    "::1 - - [01/Mar/2026:10:01:00 +0000] \"GET / HTTP/1.1\" 200 512",
    "not a request"
  };

  @Test
  void countsEachStatusInItsUtcMinute() {
    LocalDriver driver = new LocalDriver(new Job().topology());

    driver.feed("events", LOG);

    assertThat(driver.drpc("minute", "2026-03-01T10:00:00Z")).isEqualTo("[[200,1],[404,1]]");
    assertThat(driver.deadLetters()).hasSize(1);
  }

  @Test
  void countsTheSameThroughCrashesAndRetries() {
    FaultSimulation.check(new Job()::topology, "events", List.of(LOG));
  }
}
