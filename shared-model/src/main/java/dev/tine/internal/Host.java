package dev.tine.internal;

import java.security.SecureRandom;
import java.util.function.IntConsumer;

/** The clock and the randomness that the engine runs on. Only liveness depends on the clock. */
public interface Host {
  /** Milliseconds since the epoch. */
  long now();

  void sleep(long millis);

  /** 64 random bits. */
  long random();

  /** Runs requests to the stores, side by side if it can, and returns once all have ended. */
  default void parallel(int count, IntConsumer request) {
    for (int i = 0; i < count; i++) {
      request.accept(i);
    }
  }

  /** Whether the engine keeps a rule. Only the host of a test says no, to see that it is caught. */
  default boolean keeps(Rule rule) {
    return true;
  }

  /** The real thing. Call it at run time: a native image would freeze a static random source. */
  static Host system() {
    SecureRandom random = new SecureRandom();
    FanOut fanOut = new FanOut(32);
    return new Host() {
      @Override
      public void parallel(int count, IntConsumer request) {
        fanOut.run(count, request);
      }

      @Override
      public long now() {
        return System.currentTimeMillis();
      }

      @Override
      public void sleep(long millis) {
        try {
          Thread.sleep(millis);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new TineException(TineException.Kind.UNAVAILABLE, "Interrupted while waiting.", e);
        }
      }

      @Override
      public long random() {
        return random.nextLong();
      }
    };
  }
}
