package dev.tine.internal.store;

/**
 * The caller's say in how long a throttled request goes on trying. A store asks before each wait,
 * from any of the call's threads, and never waits for more than a second without asking again.
 */
@FunctionalInterface
public interface Patience {
  /**
   * Returns whether there is time to wait and try again. If not, the store throws a {@link
   * StoreException} that names the throttling. A writer renews its lease in here, so this may call
   * the store, and whatever it throws ends the call.
   */
  boolean mayWait();
}
