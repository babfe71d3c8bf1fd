package dev.tine.local.internal.stack;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Closes what it was given in reverse order, once, from whichever thread asks first. */
final class Resources implements AutoCloseable {
  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private final Consumer<String> notices;
  private boolean closed;

  Resources(Consumer<String> notices) {
    this.notices = notices;
  }

  synchronized <T extends AutoCloseable> T add(T resource) {
    open.push(resource);
    if (closed) {
      close();
    }
    return resource;
  }

  void onClose(AutoCloseable action) {
    add(action);
  }

  @Override
  public synchronized void close() {
    closed = true;
    while (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (Exception e) {
        notices.accept("While stopping: " + e);
      }
    }
  }
}
