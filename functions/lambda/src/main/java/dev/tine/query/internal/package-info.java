/** The function that serves DRPC and reads of state. */
@NullMarked
package dev.tine.query.internal;

import org.jspecify.annotations.NullMarked;
