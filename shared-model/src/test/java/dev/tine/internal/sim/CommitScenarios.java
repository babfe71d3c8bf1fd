package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Source;
import dev.tine.Storage;
import dev.tine.internal.Rule;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.Bytes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The scenarios of writers that meet, stall and die. */
enum CommitScenarios implements Scenario {
  COPIES_OF_AN_EVENT_THAT_RACE_COUNT_ONCE {
    @Override
    public void play(Scene scene) {
      Consumer<Source<Charge>> withIds =
          in -> Charge.inRuns(in.dedupeBy(Charge::toString, Duration.ofDays(1)));
      Actor writer = scene.start(withIds);
      Actor other = scene.start(withIds);
      writer.feed("bob 1");
      writer.cues.at("put ENTRY", () -> other.feed("ann 1"));
      writer.feed("ann 1");
      requireEqual("The sum", other.named("ann"), "[1]");
    }
  },
  WRITERS_THAT_RACE_FOR_A_TXID_BOTH_COUNT {
    @Override
    public void play(Scene scene) {
      Actor other = warm(scene);
      Actor writer = warm(scene);
      writer.cues.at("put ENTRY", () -> other.feed("ann 1"));
      writer.feed("ann 10");
      requireEqual("The sum", scene.start(Charge::inRuns).named("ann"), "[11]");
    }
  },
  A_SEGMENT_THAT_THE_BUCKET_REFUSED_IS_STORED_AGAIN {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.NO_ITEMS;
      Actor writer = warm(scene);
      writer.cues.at("put OBJECT", () -> scene.failPut(Rule.SEGMENT_BEFORE_ENTRY));
      writer.feed("ann 1");
      requireEqual("The sum", scene.start(Charge::inRuns).named("ann"), "[1]");
    }
  },
  TWO_POSTS_OF_ONE_MESSAGE_COUNT_ONCE {
    @Override
    public void play(Scene scene) {
      Actor other = warm(scene);
      Actor first = warm(scene);
      Actor second = warm(scene);
      List<Message> batch = List.of(scene.message("ann 1"));
      first.cues.at("put ENTRY", () -> other.feed("bob 1"));
      second.cues.at("put ENTRY", () -> other.feed("bob 1"));
      first.cues.at("put POST done", () -> second.deliver(batch));
      first.deliver(batch);
      requireEqual("The sum", other.named("ann"), "[1]");
    }
  },
  A_POST_THAT_STAYS_COMMITS_ONCE {
    @Override
    public void play(Scene scene) {
      Actor other = warm(scene);
      Actor first = warm(scene);
      Actor leader = warm(scene);
      first.cues.at("put ENTRY", () -> other.feed("bob 1"));
      leader.cues.at("put ENTRY", () -> other.feed("bob 1"));
      leader.cues.at("delete POST", Scene::fail);
      first.cues.at(
          "put POST done",
          () -> {
            leader.feed("bob 1");
            leader.feed("bob 1");
          });
      first.feed("ann 1");
      requireEqual("The sum", other.named("ann"), "[1]");
    }
  },
  A_WRITER_WHOSE_REPLY_IS_LOST_SAYS_WHAT_IT_APPLIED {
    @Override
    public void play(Scene scene) {
      Actor writer = warm(scene);
      writer.cues.at("put ENTRY done", Scene::fail);
      requireEqual("Records applied", writer.feed("ann 1").applied(), 1L);
    }
  },
  A_WRITER_THAT_THE_RING_HAS_LAPPED_LOSES_NOTHING {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.SMALL;
      Actor other = warm(scene);
      Actor writer = warm(scene);
      writer.cues.at("put ENTRY", () -> lap(other));
      writer.feed("ann 1");
      requireEqual("The sum", other.named("ann"), "[1]");
    }
  },
  A_LAPPED_WRITER_THAT_HAS_READ_A_REPLACED_GENERATION_COMPUTES_AGAIN {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.SMALL;
      Actor other = scene.start(Charge::inCells);
      Actor writer = scene.start(Charge::inCells);
      other.feed("ann 1");
      writer.cues.at(
          "get CELL",
          () -> {
            other.rebuild();
            lap(other);
            scene.now += 5_000;
          });
      writer.addAfterReading("ann", 10);
      requireEqual("The sum", other.named("ann"), "[11]");
    }
  },

  A_REQUEST_WITH_NO_KEY_COUNTS_ONCE_AFTER_A_COMMIT_THAT_IT_NEVER_SAW {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.SMALL;
      Actor writer = scene.start(in -> Charge.daily(in, Charge.DAYS).emitOnClose("invoice"));
      Actor other = scene.start(in -> Charge.daily(in, Charge.DAYS));
      scene.passDays(2);
      writer.feed("ann 1 2");
      writer.cues.at(
          "put ENTRY done",
          () -> {
            // This changes the catalog, so that the writer must list its deploy there again.
            other.close(true);
            lap(other);
            Scene.fail();
          });
      Identity request = new Identity.InRequest(new Identity.Request("in", "random", false, ""), 0);
      writer.deliver(List.of(new Message(request, scene.now, Bytes.of("ann 10 2"))));
      requireEqual("The sum", other.export().get(0), 11L);
    }
  },
  A_SEGMENT_FROM_BEFORE_A_PURGE_IS_STORED_AGAIN {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.NO_ITEMS;
      Actor other = warm(scene);
      Actor writer = warm(scene);
      writer.cues.at("put ENTRY", other::purge);
      writer.feed("ann 1");
      requireEqual("The sum", other.named("ann"), "[1]");
    }
  },
  A_SEGMENT_THAT_HAS_WAITED_TOO_LONG_IS_STORED_AGAIN {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.NO_ITEMS;
      Actor other = warm(scene);
      Actor writer = warm(scene);
      Runnable overtake =
          () -> {
            for (int i = 0; i < 3; i++) {
              other.add("bob", 1);
              other.checkpoint();
            }
          };
      writer.cues.at("put ENTRY", overtake);
      writer.cues.at("put ENTRY", overtake);
      writer.feed("ann 1");
      requireEqual("The sum", other.named("ann"), "[1]");
    }
  },
  A_SLOW_WRITER_OF_A_HOT_KEY_GETS_ITS_TURN {
    @Override
    public void play(Scene scene) {
      Consumer<Source<Charge>> ordered =
          in ->
              in.persistentAggregate(
                  "last",
                  Aggregators.reducer(
                      "last", Codecs.longs(), () -> 0L, (last, next) -> next.amount()));
      Actor slow = scene.start(ordered);
      Actor quick = scene.start(ordered);
      AtomicInteger rivals = new AtomicInteger();
      slow.cues.atEach(
          "put ENTRY",
          () -> {
            if (rivals.incrementAndGet() > 50) {
              throw new Violation("A slow writer keeps losing to a quick one.");
            }
            quick.ingestor.ingest("in", List.of(scene.message("bob 2")), scene.now + 50);
          });
      requireEqual("Records applied", slow.feed("ann 1").applied(), 1L);
    }
  },
  A_TABLE_THAT_FAILS_ONE_PROCESS_AFTER_ANOTHER_CONDEMNS_NO_MESSAGE {
    @Override
    public void play(Scene scene) {
      Actor reader = warm(scene);
      List<Message> batch = List.of(scene.message("ann 1"));
      for (int deliveries = 0; deliveries < 7; deliveries++) {
        scene.now += 5_000;
        Actor cold = scene.start(Charge::inRuns);
        cold.cues.at("put ENTRY done", () -> cold.cues.atEach("query ENTRY", Scene::fail));
        cold.deliver(batch);
      }
      scene.start(Charge::inRuns).deliver(batch);
      requireEqual("The sum", reader.named("ann"), "[1]");
      requireEqual("The files", scene.bucket.names(), List.of());
    }
  },
  A_MESSAGE_THAT_KILLS_THE_FUNCTION_BECOMES_A_DEAD_LETTER {
    @Override
    public void play(Scene scene) {
      Consumer<Source<Charge>> fatal =
          in ->
              Charge.sums(
                  in.peek(
                      charge -> {
                        if (charge.amount() == 13) {
                          Scene.die();
                        }
                      }),
                  Storage.runs());
      List<Message> batch =
          List.of(scene.message("ann 1"), scene.message("ann 13"), scene.message("ann 2"));
      for (int deliveries = 1; Scene.dies(() -> scene.start(fatal).deliver(batch)); deliveries++) {
        if (deliveries == 10) {
          throw new Violation("The source is still blocked.");
        }
        scene.now += 5_000;
      }
      requireEqual("The sum", scene.start(fatal).named("ann"), "[3]");
    }
  };

  private static Actor warm(Scene scene) {
    Actor actor = scene.start(Charge::inRuns);
    actor.feed("bob 1");
    return actor;
  }

  private static void lap(Actor writer) {
    for (int i = 0; i < Scene.SMALL.slots() + 2; i++) {
      writer.feed("bob 1 2");
    }
  }
}
