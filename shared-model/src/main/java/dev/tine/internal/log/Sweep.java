package dev.tine.internal.log;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.time.Duration;

/**
 * How far clean-up has listed the folders behind the fence. A write that was under way when the
 * fence passed can land after its folder was listed. So the sweep goes back every few hours, until
 * it has listed each folder after all such writes have ended.
 *
 * @param done the stamp from which it goes on
 * @param settled the stamp that it goes back to, as no file with a lower one can still arrive
 * @param settling the fence's stamp when it last went back
 * @param backAt the epoch millisecond at which that one is settled too
 */
public record Sweep(long done, long settled, long settling, long backAt) {
  static final Sweep NONE = new Sweep(0, 0, 0, 0);

  /** Far longer than an invocation and its last request can take, even by clocks that are wrong. */
  private static final long LATEST_WRITE_MILLIS = Duration.ofHours(3).toMillis();

  static Sweep read(ByteReader in) {
    return new Sweep(in.number(), in.number(), in.number(), in.number());
  }

  void write(ByteWriter out) {
    out.number(done).number(settled).number(settling).number(backAt);
  }

  /** This sweep, gone back if it is time to. */
  Sweep at(long now, long fence) {
    return now >= backAt && settled < fence
        ? new Sweep(back().done, settling, fence, now + LATEST_WRITE_MILLIS)
        : this;
  }

  Sweep back() {
    return to(Math.min(done, settled));
  }

  Sweep to(long stamp) {
    return new Sweep(stamp, settled, settling, backAt);
  }
}
