package dev.tine.internal.sim;

import dev.tine.internal.TineException;
import java.util.Arrays;
import java.util.List;

/**
 * One order of events that the simulation's dice would seldom or never choose. It throws a {@link
 * Violation} if the result is wrong.
 */
interface Scenario {
  static List<Scenario> all() {
    return java.util.stream.Stream.<Scenario[]>of(
            CommitScenarios.values(),
            BaseScenarios.values(),
            EraseScenarios.values(),
            HistoryScenarios.values(),
            OutboxScenarios.values())
        .flatMap(Arrays::stream)
        .toList();
  }

  void play(Scene scene);

  default void run() {
    Scene scene = new Scene();
    try {
      play(scene);
    } catch (TineException e) {
      throw new Violation("The engine cannot go on: " + e.getMessage(), e);
    }
    scene.cues.forEach(Cues::requireAllMet);
  }
}
