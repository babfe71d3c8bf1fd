/**
 * The dataflow: runs one batch through a topology's steps, and knows which record each tuple is
 * from.
 */
@NullMarked
package dev.tine.internal.flow;

import org.jspecify.annotations.NullMarked;
