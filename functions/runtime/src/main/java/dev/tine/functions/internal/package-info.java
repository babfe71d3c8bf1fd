/** The run-time half of the Quarkus extension. */
@NullMarked
package dev.tine.functions.internal;

import org.jspecify.annotations.NullMarked;
