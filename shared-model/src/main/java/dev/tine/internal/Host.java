package dev.tine.internal;

import java.security.SecureRandom;

/** The clock and the randomness that the engine runs on. Only liveness depends on the clock. */
public interface Host {
  /** Milliseconds since the epoch. */
  long now();

  void sleep(long millis);

  /** 64 random bits. */
  long random();

  /** The real thing. Call it at run time: a native image would freeze a static random source. */
  static Host system() {
    SecureRandom random = new SecureRandom();
    return new Host() {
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
