/** A declared topology, as the engine sees it. */
@NullMarked
package dev.tine.internal.plan;

import org.jspecify.annotations.NullMarked;
