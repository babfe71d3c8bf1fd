package dev.tine.internal.operate;

import java.util.List;

/**
 * A record has been cancelled.
 *
 * @param repeated whether it had been before
 * @param uncorrected the states that still hold it, until they are rebuilt
 */
public record Cancelled(boolean repeated, List<String> uncorrected) {}
