package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tests have teeth: an engine that breaks any one rule is caught. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BreachTest {
  /**
   * Far more than any search needs, so that a change that reshuffles the schedules fails nothing.
   */
  private static final int MOST_SEEDS = 20_000;

  private static final Pattern RULE = Pattern.compile("\\[([a-z]+(?:-[a-z]+)+)]");

  private final Properties seeds = new Properties();
  private Reloaded engine;

  @BeforeAll
  void compileTheBreaches() throws IOException {
    engine = new Reloaded();
    try (InputStream in = BreachTest.class.getResourceAsStream("first-seeds.properties")) {
      seeds.load(in);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBrokenEngineIsCaught(Breach breach) throws Exception {
    engine.switchTo(breach.name());
    int first = Integer.parseInt(seeds.getProperty(breach.name(), "0"));
    String wrong =
        (String)
            (breach.scenario.isPresent()
                ? engine.call("wrongIn", breach.name())
                : engine.call("firstWrong", first, first + MOST_SEEDS));
    System.out.println(breach + ": " + wrong);
    assertThat(wrong).isNotEmpty();
  }

  @Test
  void everyRuleInTheSourceHasABrokenEngine() throws IOException {
    Set<String> rules = new TreeSet<>();
    try (Stream<Path> files = Files.walk(Patch.ROOT)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        RULE.matcher(Files.readString(file)).results().forEach(rule -> rules.add(rule.group(1)));
      }
    }
    assertThat(Arrays.stream(Breach.values()).map(breach -> breach.rule)).hasSameElementsAs(rules);
  }

  /** Classes that are loaded anew have other identity hashes, as they would in another JVM. */
  @Test
  void withNoBreachASeedReplaysItsScheduleStepForStep() throws Exception {
    engine.switchTo("");
    for (int seed = 0; seed < 6; seed++) {
      assertThat(engine.call("steps", seed)).isEqualTo(Simulation.steps(seed));
    }
    assertThat(Simulation.steps(1)).isNotEqualTo(Simulation.steps(2));
  }
}
