package dev.tine.internal.store;

/**
 * The ticket counter of the writers that wait for a lane. It only sets the order in which they try,
 * and no count depends on it.
 *
 * @param version the last ticket that was taken
 */
public record LaneQueue(ItemKey key, long version) implements Item {}
