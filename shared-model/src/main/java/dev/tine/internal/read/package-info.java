/** The read side: committed values, merged over lanes. */
@NullMarked
package dev.tine.internal.read;

import org.jspecify.annotations.NullMarked;
