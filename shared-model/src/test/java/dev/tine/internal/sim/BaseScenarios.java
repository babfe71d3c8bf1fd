package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.MapState;
import dev.tine.Source;
import dev.tine.Storage;
import dev.tine.internal.Rule;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.log.Tuning;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The scenarios of checkpoints, compaction and their readers. */
enum BaseScenarios implements Scenario {
  A_CHECKPOINT_FROM_AN_OLD_MANIFEST_FOLDS_NOTHING_TWICE {
    @Override
    public void play(Scene scene) {
      Actor behind = scene.start(Charge::inRuns);
      Actor other = scene.start(Charge::inRuns);
      other.feed("ann 1");
      requireEqual("The sum", behind.named("ann"), "[1]");
      other.checkpoint();
      other.feed("ann 10");
      behind.checkpoint();
      requireEqual("The sum", scene.start(Charge::inRuns).named("ann"), "[11]");
    }
  },
  A_RUN_THAT_THE_BUCKET_REFUSED_IS_NOT_LISTED {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.NO_ITEMS;
      Actor writer = scene.start(Charge::inRuns);
      writer.feed("ann 1");
      writer.cues.atEach("put OBJECT", () -> scene.failPut(Rule.RUNS_BEFORE_MANIFEST));
      writer.checkpoint();
      requireEqual("The sum", scene.start(Charge::inRuns).named("ann"), "[1]");
    }
  },
  A_LATER_PAGE_IS_OF_THE_TXID_OF_THE_FIRST {
    @Override
    public void play(Scene scene) {
      Actor writer = scene.start(Charge::inRuns);
      writer.feed("ann 1", "bob 1");
      Cursor cursor =
          writer.queries.range(writer.sums(), Queries.Range.ALL, null, (key, value) -> false);
      writer.feed("bob 10");
      writer.checkpoint();
      List<Object> values = new ArrayList<>();
      writer.queries.range(
          writer.sums(), Queries.Range.ALL, cursor, (key, value) -> values.add(value));
      requireEqual("The second page", values, List.of(1L));
    }
  },
  A_PURGE_LEAVES_THE_SEGMENTS_OF_LATER_TXIDS {
    @Override
    public void play(Scene scene) {
      // The fence lies within a folder.
      scene.tuning = new Tuning(32, 3, 8, 64, 1 << 20, 1 << 20, 0, 1 << 10, 1 << 20, 2, 0);
      Actor purger = scene.start(Charge::inRuns);
      Actor writer = scene.start(Charge::inRuns);
      purger.feed("ann 1");
      purger.cues.at("put MANIFEST done", () -> writer.feed("ann 10"));
      purger.purge();
      requireEqual("The sum", scene.start(Charge::inRuns).named("ann"), "[11]");
    }
  },
  RIVAL_COMPACTIONS_COUNT_ONCE {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.SMALL;
      Actor other = scene.start(Charge::inRuns);
      Actor stalled = scene.start(Charge::inRuns);
      other.feed("ann 1");
      other.purge();
      other.add("ann", 10);
      other.purge();
      stalled.cues.at("put MANIFEST", other::compact);
      stalled.compact();
      requireEqual("The sum", stalled.named("ann"), "[11]");
    }
  },
  AN_OVERTAKEN_READ_IS_OF_ONE_TXID {
    @Override
    public void play(Scene scene) {
      Actor writer = scene.start(Charge::inCells);
      Actor reader = scene.start(Charge::inCells);
      writer.feed("ann 1", "bob 1");
      reader.cues.at(
          "get CELL",
          () -> {
            writer.feed("ann 1", "bob 1");
            writer.feed("ann 1");
          });
      requireEqual("The sums", reader.named("ann", "bob"), "[3, 2]");
    }
  },
  A_READER_WHOSE_MANIFEST_IS_NEWER_THAN_ITS_ENTRIES_MISSES_NOTHING {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.SMALL;
      Actor writer = scene.start(Charge::inCells);
      Actor folder = scene.start(Charge::inCells);
      Actor reader = scene.start(Charge::inCells);
      writer.feed("ann 1");
      reader.named("ann");
      for (int i = 0; i < 3; i++) {
        folder.add("ann", 10);
      }
      scene.now++;
      // The cell goes straight to a later txid, and an earlier checkpoint is the one that is noted.
      folder.cues.at(
          "get CELL",
          () -> {
            writer.cues.at("put MANIFEST", Scene::die);
            Scene.dies(() -> writer.feed("ann 100"));
          });
      folder.cues.at("put MANIFEST done", Scene::die);
      reader.cues.at("get MANIFEST", () -> Scene.dies(folder::checkpoint));
      requireEqual("The sum", reader.named("ann"), "[131]");
    }
  },
  A_STALLED_CHECKPOINT_OVERWRITES_NO_LATER_CELL {
    @Override
    public void play(Scene scene) {
      Actor stalled = scene.start(Charge::inCells);
      Actor other = scene.start(Charge::inCells);
      stalled.cues.at("put CELL", () -> other.feed("ann 10"));
      stalled.feed("ann 1");
      requireEqual("The sum", other.named("ann"), "[11]");
    }
  },
  A_CHECKPOINT_THAT_FAILS_OR_DIES_COUNTS_EACH_CHANGE_ONCE {
    @Override
    public void play(Scene scene) {
      Actor writer = scene.start(Charge::inCells);
      writer.cues.at("put CELL", Scene::fail);
      writer.feed("ann 1");
      writer.cues.at("put CELL done", Scene::fail);
      writer.feed("ann 10");
      requireEqual("The sum", writer.named("ann"), "[11]");
    }
  },
  A_BUILD_THAT_DECLARES_ANOTHER_AGGREGATOR_FOLDS_NOTHING {
    @Override
    public void play(Scene scene) {
      Actor writer = scene.start(Charge::inCells);
      writer.feed("ann 2");
      writer.add("ann", 3);
      scene
          .start(
              "second",
              in ->
                  Charge.kept(in)
                      .groupBy(Charge::subject)
                      .persistentAggregate(
                          "sums",
                          Aggregators.combiner(
                              "most", Codecs.longs(), Charge::amount, Math::max, () -> 0L),
                          Storage.opaque()))
          .checkpoint();
      requireEqual("The sum", scene.start(Charge::inCells).named("ann"), "[5]");
    }
  },
  AN_OVERFLOW_KEEPS_ITS_CHANGES_IN_CELLS {
    @Override
    public void play(Scene scene) {
      overflow(scene, Charge::inCells);
    }
  },
  AN_OVERFLOW_KEEPS_ITS_CHANGES_IN_RUNS {
    @Override
    public void play(Scene scene) {
      overflow(scene, Charge::inRuns);
    }
  },
  A_COMPACTION_WHOSE_OUTPUT_WAS_SWEPT_INSTALLS_NOTHING {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.SMALL;
      Actor other = scene.start(Charge::inRuns);
      Actor stalled = scene.start(Charge::inRuns);
      other.feed("ann 1");
      other.purge();
      other.add("ann", 10);
      other.purge();
      stalled.cues.at("put MANIFEST", other::purge);
      stalled.compact();
      requireEqual("The sum", scene.start(Charge::inRuns).named("ann"), "[11]");
    }
  },
  A_DELETED_KEY_STAYS_DELETED_ABOVE_A_LARGE_RUN {
    @Override
    public void play(Scene scene) {
      scene.tuning = new Tuning(32, 3, 1, 64, 1 << 20, 1 << 20, 8 << 10, 64, 1 << 20, 2, 0);
      Actor writer =
          scene.start(
              in ->
                  in.partitionPersist(
                      "sums", String.class, Codecs.longs(), BaseScenarios::setOrRemove));
      writer.feed(IntStream.range(0, 50).mapToObj(i -> "s" + i + " 1").toArray(String[]::new));
      for (String record : List.of("t 1", "s1 0", "u 1", "v 1")) {
        writer.checkpoint();
        writer.feed(record);
      }
      requireEqual("The value", writer.named("s1"), "[null]");
    }
  },
  A_STORE_OF_CELLS_THAT_WAS_EMPTIED_STOPS_ITS_READERS {
    @Override
    public void play(Scene scene) {
      scene.bound.put("sums", new Backing.Cells("other", new MemoryStore()));
      scene.start(Charge::inCells).feed("ann 1");
      scene.bound.put("sums", new Backing.Cells("other", new MemoryStore()));
      Scene.requireRefused("has been emptied", () -> scene.start(Charge::inCells).named("ann"));
    }
  },
  A_STORE_OF_RUNS_THAT_WAS_EMPTIED_STOPS_ITS_READERS {
    @Override
    public void play(Scene scene) {
      MemoryFileStore files = new MemoryFileStore();
      scene.bound.put("sums", new Backing.Files("disk", files));
      Actor writer = scene.start(Charge::inRuns);
      writer.feed("ann 1");
      writer.checkpoint();
      files.delete(files.names());
      Scene.requireRefused("has been emptied", () -> scene.start(Charge::inRuns).named("ann"));
    }
  },
  AN_EXPORT_WHOSE_RUNS_ARE_BEING_DELETED_IS_TOLD_TO_START_AGAIN {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.SMALL;
      Actor writer = scene.start(Charge::inRuns);
      writer.feed("ann 1", "bob 1");
      writer.purge();
      Cursor cursor =
          writer.queries.range(writer.sums(), Queries.Range.ALL, null, (key, value) -> false);
      writer.add("bob", 1);
      writer.purge();
      writer.cues.at("delete FILE", () -> writer.cues.atEach("put MANIFEST", Scene::die));
      requireEqual("Whether clean-up died", Scene.dies(writer::compact), true);
      Actor reader = scene.start(Charge::inRuns);
      Scene.requireRefused(
          "Start again",
          () ->
              reader.queries.range(reader.sums(), Queries.Range.ALL, cursor, (key, value) -> true));
    }
  };

  private static void overflow(Scene scene, Consumer<Source<Charge>> steps) {
    scene.tuning = Scene.SMALL;
    Actor writer = scene.start(steps);
    for (long amount : List.of(Long.MAX_VALUE, 1L, -1L)) {
      writer.feed("ann " + amount);
      writer.checkpoint();
    }
    requireEqual("The sum", writer.export(), List.of(Long.MAX_VALUE));
  }

  private static void setOrRemove(MapState<String, Long> state, List<? extends Charge> charges) {
    for (Charge charge : charges) {
      if (charge.amount() == 0) {
        state.remove(charge.subject());
      } else {
        state.put(charge.subject(), charge.amount());
      }
    }
  }
}
