/** The driver for cells in Memcached. */
@NullMarked
package dev.tine.memcached.internal;

import org.jspecify.annotations.NullMarked;
