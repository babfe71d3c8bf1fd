package dev.tine.internal.ingest;

import dev.tine.internal.read.Declarations;
import dev.tine.internal.read.Lanes;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Store.Put;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Finds a lane for an attempt, and waits for lanes that others hold. */
record LanePicker(Invocation call, String shard) {
  /**
   * A lane with no open intent, in a manifest that covers this deploy. The lane is not claimed. If
   * that takes a wait or a recovery, the attempt must read again, and this throws.
   */
  Lane pick() {
    int number = choose(call.warm.lanes);
    if (number < 0) {
      call.laneWaits++;
      await("for a free lane", lanes -> choose(lanes) >= 0);
      throw Interruption.stale("A lane has become free.");
    }
    register(number + 1);
    Head head = call.warm.lanes.heads().get(number);
    if (head.open() != null) {
      recover(number, head);
      throw Interruption.stale("A lane has been recovered.");
    }
    return new Lane(call, number, head, shard);
  }

  /** Waits until an attempt that owns a receipt has ended, and ends it once its lease is over. */
  void outlast(Receipt.Owner owner) {
    Predicate<Lanes> ended =
        lanes -> {
          Head.OpenIntent open =
              owner.lane() < lanes.count() ? lanes.heads().get(owner.lane()).open() : null;
          return open == null || open.epoch() != owner.epoch();
        };
    Predicate<Lanes> settled = ended.or(lanes -> isAvailable(lanes.heads().get(owner.lane())));
    if (!settled.test(call.warm.lanes)) {
      call.laneWaits++;
      await("for another attempt at the same records", settled);
    }
    if (!ended.test(call.warm.lanes)) {
      recover(owner.lane(), call.warm.lanes.heads().get(owner.lane()));
    }
  }

  private void await(String what, Predicate<Lanes> ready) {
    do {
      call.requireTime("waiting " + what);
      call.backOff();
      call.warm.lanes = call.ledger.read(call.warm.lanes);
    } while (!ready.test(call.warm.lanes));
  }

  private void recover(int number, Head head) {
    new Recovery(call, number, head, shard).run();
    call.recoveries++;
  }

  /**
   * Every lane in use adds a read to every key of every query, so a new one is opened only when
   * writers really meet. Returns -1 if all are held.
   */
  private int choose(Lanes lanes) {
    int allowed = call.plan().lanes();
    List<Integer> free = new ArrayList<>();
    for (int lane = 0; lane < Math.min(allowed, lanes.count()); lane++) {
      if (isAvailable(lanes.heads().get(lane))) {
        free.add(lane);
      }
    }
    if (lanes.count() < allowed && (free.isEmpty() || call.contended)) {
      call.contended = false;
      return lanes.count();
    }
    LaneCells last = call.warm.cells;
    if (last != null && free.contains(last.lane())) {
      return last.lane();
    }
    return free.isEmpty() ? -1 : free.get(Math.floorMod(call.host.random(), free.size()));
  }

  /** A shard has one invocation at a time, so a lane that names this one is a dead attempt's. */
  private boolean isAvailable(Head head) {
    return !Lane.isLeased(head, call.host.now())
        || (!shard.isEmpty() && shard.equals(head.holder()));
  }

  /** Readers learn lanes and states from the manifest, so it comes before any write to them. */
  private void register(int count) {
    Lanes lanes = call.warm.lanes;
    Manifest next = Declarations.covering(lanes.manifest(), call.plan(), count);
    if (next.version() == lanes.manifest().version()) {
      return;
    }
    if (!call.store().put(List.of(Put.replacing(lanes.manifest(), next))).isEmpty()) {
      throw Interruption.stale("Another writer has changed the manifest.");
    }
    List<Head> heads = new ArrayList<>(lanes.heads());
    while (heads.size() < next.lanes()) {
      heads.add(Head.absent(call.plan().layout().head(heads.size())));
    }
    call.warm.lanes = new Lanes(next, heads);
  }
}
