/** The topology API: streams, aggregators and states. Start at {@link dev.tine.Topology}. */
@NullMarked
package dev.tine;

import org.jspecify.annotations.NullMarked;
