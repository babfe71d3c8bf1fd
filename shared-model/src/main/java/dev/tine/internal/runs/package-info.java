/** Sorted, immutable files of keys and their changes, and how they are read and merged. */
@NullMarked
package dev.tine.internal.runs;

import org.jspecify.annotations.NullMarked;
