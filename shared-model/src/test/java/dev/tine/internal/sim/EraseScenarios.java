package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;

import dev.tine.internal.catalog.Operation;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The scenarios of an erase. */
enum EraseScenarios implements Scenario {
  AN_ERASE_REMOVES_A_RUN_WHOSE_PUT_SEEMED_TO_FAIL {
    @Override
    public void play(Scene scene) {
      MemoryFileStore files = new MemoryFileStore();
      scene.bound.put("sums", new Backing.Files("disk", new LostReplies(files)));
      Actor writer = scene.start(Charge::inRuns);
      writer.feed("ann 1");
      writer.checkpoint();
      requireEqual("Files before the erase", files.names().size(), 1);
      writer.erase("ann");
      requireEqual("Files after it", files.names(), List.of());
    }
  },
  RECORDS_THAT_COME_DURING_AN_ERASE_ARE_DROPPED {
    @Override
    public void play(Scene scene) {
      Actor operator = scene.start(Charge::inRuns);
      Actor writer = scene.start(Charge::inRuns);
      operator.feed("ann 1");
      operator.cues.atEach(
          "put ENTRY",
          () -> {
            if (writer.seesPhase(Operation.Phase.PURGING)) {
              writer.feed("ann 10");
            }
          });
      operator.erase("ann");
      requireEqual("The sum", writer.named("ann"), "[null]");
    }
  },
  NO_ENTRY_OF_THE_RING_KEEPS_AN_ERASED_KEY {
    @Override
    public void play(Scene scene) {
      Actor operator = scene.start(Charge::inRuns);
      operator.feed("ann 1");
      operator.erase("ann");
      Inventory inventory = new Inventory(new Trace(null));
      requireEqual(
          "Keys in the ring",
          scene.home.items().stream()
              .flatMap(item -> Network.entryIn(item).stream())
              .flatMap(entry -> entry.segments().stream())
              .flatMap(segment -> inventory.rows(segment).stream())
              .map(Row::key)
              .filter(key -> key.contains("#ann#"))
              .toList(),
          List.of());
    }
  },
  A_STALLED_PURGE_STOPS_NO_LATER_REBUILD {
    @Override
    public void play(Scene scene) {
      scene.bound.put("sums", new Backing.Cells("other", new MemoryStore()));
      Actor first = scene.start(Charge::inCells);
      Actor other = scene.start(Charge::inCells);
      first.feed("ann 1");
      first.cues.atEach(
          "put ENTRY done",
          () -> {
            if (other.seesPhase(Operation.Phase.CLEARING)) {
              Scene.die();
            }
          });
      Scene.dies(first::rebuild);
      other.purgeLate();
      requireEqual(
          "The phase", other.rebuild().operation().orElseThrow().phase(), Operation.Phase.DONE);
    }
  },

  A_STALLED_CHECKPOINT_BRINGS_NO_ERASED_KEY_BACK {
    @Override
    public void play(Scene scene) {
      Actor stalled = scene.start(Charge::inCells);
      Actor operator = scene.start(Charge::inCells);
      stalled.cues.at("put CELL", () -> operator.erase("ann"));
      stalled.feed("ann 1");
      requireEqual("The sum", operator.named("ann"), "[null]");
    }
  },
  A_WARM_READER_SEES_NO_ERASED_KEY_FROM_THE_FIRST_TXID_ON {
    @Override
    public void play(Scene scene) {
      Actor operator = scene.start(Charge::inRuns);
      Actor reader = scene.start(Charge::inRuns);
      operator.feed("ann 1");
      operator.checkpoint();
      operator.feed("bob 2");
      requireEqual("The sums", reader.export(), List.of(1L, 2L));
      operator.cues.atEach(
          "put ENTRY done", () -> requireEqual("The sums", reader.export(), List.of(2L)));
      operator.erase("ann");
    }
  },
  WHAT_AN_ERASE_COULD_NOT_REMOVE_STAYS_OUT_OF_SIGHT {
    @Override
    public void play(Scene scene) {
      MemoryFileStore files = new MemoryFileStore();
      scene.bound.put("sums", new Backing.Files("disk", files));
      Actor writer = scene.start(Charge::inRuns);
      writer.feed("ann 1", "bob 2");
      writer.checkpoint();
      String name = files.names().get(0);
      Bytes backup = files.get(name);
      files.delete(List.of(name));
      Scene.requireRefused("not whole", () -> scene.start(Charge::inRuns).erase("ann"));
      files.put(name, backup);
      Scene.requireRefused("incomplete", () -> scene.start(Charge::inRuns).named("ann"));
    }
  },
  AN_ERASE_REMOVES_WHAT_CAME_SINCE_THE_LAST_ONE_STOPPED_HIDING {
    @Override
    public void play(Scene scene) {
      Actor dying = scene.start(Charge::inRuns);
      Actor other = scene.start(Charge::inRuns);
      other.feed("ann 1");
      dying.cues.atEach(
          "put ENTRY done",
          () -> {
            if (other.seesPhase(Operation.Phase.FORGETTING)) {
              Scene.die();
            }
          });
      requireEqual("Whether the erase died", Scene.dies(() -> dying.erase("ann")), true);
      other.feed("ann 10");
      other.erase("ann");
      requireEqual("The sum", other.named("ann"), "[null]");
    }
  },
  A_FILE_THAT_LANDS_AFTER_AN_ERASE_GOES_WITHIN_HOURS {
    @Override
    public void play(Scene scene) {
      Actor other = scene.start(Charge::inRuns);
      List<String> late = landLate(scene, () -> other.erase("ann"));
      scene.now += Duration.ofHours(3).toMillis();
      other.compact();
      requireEqual(
          "Late files that stay",
          late.stream().filter(scene.bucket.names()::contains).toList(),
          List.of());
    }
  },
  AN_ERASE_REMOVES_A_FILE_THAT_LANDED_IN_A_SWEPT_FOLDER {
    @Override
    public void play(Scene scene) {
      scene.tuning = Scene.NO_ITEMS;
      Actor other = scene.start(Charge::inRuns);
      List<String> late = landLate(scene, other::purge);
      other.erase("ann");
      requireEqual(
          "Late files that stay",
          late.stream().filter(scene.bucket.names()::contains).toList(),
          List.of());
    }
  },
  AN_ERASE_REMOVES_THE_FIRST_RUN_OF_A_CHECKPOINT_THAT_DIED {
    @Override
    public void play(Scene scene) {
      MemoryFileStore files = new MemoryFileStore();
      scene.bound.put("sums", new Backing.Files("disk", files));
      Actor dying = scene.start(Charge::inRuns);
      dying.feed("ann 1");
      dying.cues.at("put MANIFEST", Scene::die);
      Scene.dies(dying::checkpoint);
      requireEqual("Files before the erase", files.names().size(), 1);
      scene.start(Charge::inRuns).erase("ann");
      requireEqual("Files after it", files.names(), List.of());
    }
  };

  /** A writer stalls in the put of its segment, and dies once that has landed. Returns the file. */
  private static List<String> landLate(Scene scene, Runnable meanwhile) {
    Actor dying = scene.start(Charge::inRuns);
    dying.feed("ann 1");
    List<String> before = new ArrayList<>();
    dying.cues.at(
        "put OBJECT",
        () -> {
          meanwhile.run();
          before.addAll(scene.bucket.names());
        });
    dying.cues.at("put OBJECT done", Scene::die);
    // So many ids do not fit an entry.
    Scene.dies(() -> dying.feed(Collections.nCopies(1_000, "ann 1").toArray(String[]::new)));
    List<String> late = new ArrayList<>(scene.bucket.names());
    late.removeAll(before);
    return late;
  }
}
