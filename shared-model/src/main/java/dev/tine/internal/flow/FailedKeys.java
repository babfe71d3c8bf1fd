package dev.tine.internal.flow;

import java.util.Set;

/**
 * The keys of one state whose new values could not be worked out or stored. Several records made
 * each value, so no one of them is to blame yet.
 *
 * @param keys encoded
 */
public record FailedKeys(String state, Set<String> keys) {}
