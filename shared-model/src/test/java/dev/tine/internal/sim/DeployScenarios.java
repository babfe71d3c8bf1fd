package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;

import dev.tine.Aggregators;
import dev.tine.Storage;
import java.time.Duration;

/** Deploys that would lose ids or records, and closes that would come too early. */
enum DeployScenarios implements Scenario {
  A_DEPLOY_THAT_CHANGES_IDS_IS_REFUSED {
    @Override
    public void play(Scene scene) {
      scene
          .start(
              in -> Charge.sums(in.dedupeBy(Charge::toString, Duration.ofDays(1)), Storage.runs()))
          .feed("ann 1");
      Actor second =
          scene.start(
              "second",
              in -> Charge.sums(in.dedupeBy(Charge::subject, Duration.ofDays(1)), Storage.runs()));
      Scene.requireRefused("other ids", () -> second.feed("ann 1"));
    }
  },
  A_HISTORY_KNOWS_A_COPY_UNDER_NEW_IDS {
    @Override
    public void play(Scene scene) {
      scene.start(Charge::inRuns).feed("ann 1");
      Actor second =
          scene.start(
              "second", in -> Charge.inRuns(in.dedupeBy(Charge::toString, Duration.ofDays(1))));
      second.feed("ann 1");
      requireEqual("The sum", second.named("ann"), "[1]");
    }
  },
  A_STATE_DOES_NOT_COME_BACK_SHORT {
    @Override
    public void play(Scene scene) {
      scene.start(in -> Charge.sums(in, Storage.runs())).feed("ann 1");
      scene
          .start("second", in -> in.persistentAggregate("count", Aggregators.count()))
          .feed("ann 10");
      Actor third = scene.start("third", in -> Charge.sums(in, Storage.runs()));
      Scene.requireRefused("has missed records", () -> third.feed("ann 100"));
    }
  }
}
