package dev.tine.internal.operate;

import java.util.List;

/**
 * A record has been cancelled.
 *
 * @param repeated whether it had been before
 * @param uncorrected the states that a forced cancel could not take it out of. Those that can be
 *     rebuilt are incomplete until they have been.
 */
public record Cancelled(boolean repeated, List<String> uncorrected) {}
