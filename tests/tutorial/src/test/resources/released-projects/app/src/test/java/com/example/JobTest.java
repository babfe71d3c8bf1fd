package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.testing.LocalDriver;
import org.junit.jupiter.api.Test;

class JobTest {
  @Test
  void countsEachPageOverAllBatches() {
    LocalDriver driver = new LocalDriver(new Job().topology());

    driver.feed("events", "/home", "/about");
    driver.feed("events", "/home");

    assertThat(driver.drpc("views", "/home")).isEqualTo("[[2]]");
  }
}
