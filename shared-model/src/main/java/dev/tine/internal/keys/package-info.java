/** Keys and windows, and the order-preserving text that they are stored as. */
@NullMarked
package dev.tine.internal.keys;

import org.jspecify.annotations.NullMarked;
