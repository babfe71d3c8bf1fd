/** The store that the protocol runs over, and the items that it holds. */
@NullMarked
package dev.tine.internal.store;

import org.jspecify.annotations.NullMarked;
