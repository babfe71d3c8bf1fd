/** The immutable files that back a state which is held in memory. */
@NullMarked
package dev.tine.internal.files;

import org.jspecify.annotations.NullMarked;
