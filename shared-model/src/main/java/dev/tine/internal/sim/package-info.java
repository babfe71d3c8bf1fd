/** Runs the production engine under seeded faults, over an injected store, clock and randomness. */
@NullMarked
package dev.tine.internal.sim;

import org.jspecify.annotations.NullMarked;
