package dev.tine.internal.sim;

import dev.tine.internal.store.StoreException;
import java.util.function.Consumer;

/** How one process's requests go wrong, whichever store they are for. */
record Requests(Instance instance, Schedule schedule) {
  @SuppressWarnings("StaticAssignmentOfThrowable") // Nobody reads its trace, and one costs time.
  private static final StoreException FAILURE = new StoreException("Simulated failure.", null);

  /** One copy of a write arriving at its store. */
  interface Write {
    void arrive(boolean answered);
  }

  /** Makes a call whose requests {@code prepare} adds, and throws if it fails. */
  Call exchange(Object question, Consumer<Call> prepare) {
    Call call = instance.call(question, prepare);
    if (call.failed) {
      throw FAILURE;
    }
    return call;
  }

  /** Makes a call of one request that only reads. */
  Call read(Object question, Consumer<Call> request) {
    return exchange(
        question,
        call -> {
          call.requests.add(() -> request.accept(call));
          throttle(call);
        });
  }

  void throttle(Call call) {
    if (schedule.requestFails() && schedule.dice.percent(30)) {
      schedule.trace.note(Event.THROTTLE);
      call.failed = true;
    }
  }

  void send(Call call, Write write) {
    call.writes = true;
    call.requests.add(
        () -> {
          if (schedule.requestFails()) {
            goWrong(call, write);
          } else {
            write.arrive(true);
          }
        });
  }

  /** The client then either sends the request again, as the SDK does, or gives up. */
  private void goWrong(Call call, Write write) {
    switch (schedule.dice.between(0, 4)) {
      case 0 -> schedule.trace.note(Event.THROTTLE);
      case 1, 2 -> schedule.network.delay(() -> write.arrive(false));
      default -> {
        write.arrive(false);
        schedule.trace.note(Event.LOST_REPLY);
      }
    }
    if (schedule.dice.percent(50)) {
      schedule.trace.note(Event.RESENT_REQUEST);
      send(call, write);
    } else {
      call.failed = true;
    }
  }
}
