package dev.tine.testing;

import dev.tine.internal.ingest.Ingestor;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Invokes the ingest function, and kills some of the invocations.
 *
 * @param afterEach runs after every invocation, however that has ended
 * @param log takes the steps, for the report of a failure
 */
record Invoker(
    MortalStack stack, RandomGenerator random, Runnable afterEach, Consumer<String> log) {
  private static final int KILL_ONE_IN = 8;

  /** Returns the reply, unless the function has died. */
  <T> Optional<T> once(BiFunction<Ingestor, Long, T> call) {
    int writes =
        random.nextInt(KILL_ONE_IN) == 0
            ? random.nextInt(1 + random.nextInt(12))
            : Integer.MAX_VALUE;
    return dyingAfter(writes, call);
  }

  <T> Optional<T> dyingAfter(int writes, BiFunction<Ingestor, Long, T> call) {
    try {
      Optional<T> reply = stack.invoke(writes, call);
      if (reply.isEmpty()) {
        log.accept("  killed after %s writes".formatted(writes));
      }
      return reply;
    } finally {
      afterEach.run();
    }
  }

  /** Repeats a call until the function lives to reply. */
  <T> T untilAnswered(BiFunction<Ingestor, Long, T> call) {
    Optional<T> reply = once(call);
    while (reply.isEmpty()) {
      reply = once(call);
    }
    return reply.get();
  }
}
