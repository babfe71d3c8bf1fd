/** The driver for cells in Cassandra. */
@NullMarked
package dev.tine.cassandra.internal;

import org.jspecify.annotations.NullMarked;
