package dev.tine.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.store.StoreException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class FanOutTest {
  @Test
  void runsEveryRequestOnceAndAsManyAtATimeAsTheBound() {
    Phaser together = new Phaser(4);
    AtomicIntegerArray runs = new AtomicIntegerArray(40);
    Set<Thread> threads = Collections.synchronizedSet(new HashSet<>());

    new FanOut(4)
        .run(
            40,
            i -> {
              threads.add(Thread.currentThread());
              runs.incrementAndGet(i);
              together.arriveAndAwaitAdvance();
            });

    assertThat(threads).hasSize(4);
    assertThat(IntStream.range(0, 40).map(runs::get)).containsOnly(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailureIsThrownOnlyOnceTheRequestsUnderWayHaveEnded(boolean error) {
    Thread caller = Thread.currentThread();
    Phaser allStarted = new Phaser(4);
    CompletableFuture<Void> failed = new CompletableFuture<>();
    AtomicInteger ended = new AtomicInteger();

    assertThatThrownBy(
            () ->
                new FanOut(4)
                    .run(
                        4,
                        i -> {
                          allStarted.arriveAndAwaitAdvance();
                          if (Thread.currentThread().equals(caller)) {
                            caller.interrupt();
                            failed.complete(null);
                            fail(error);
                          }
                          failed.join();
                          LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
                          ended.incrementAndGet();
                        }))
        .hasMessage("failed");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(ended).hasValue(3);
  }

  @Test
  void noRequestStartsAfterAFailure() {
    AtomicInteger started = new AtomicInteger();

    assertThatThrownBy(() -> new FanOut(4).run(1000, i -> fail(started.incrementAndGet() < 0)))
        .hasMessage("failed");

    assertThat(started).hasValueBetween(1, 4);
  }

  private static void fail(boolean error) {
    if (error) {
      throw new OutOfMemoryError("failed");
    }
    throw new StoreException("failed", null);
  }
}
