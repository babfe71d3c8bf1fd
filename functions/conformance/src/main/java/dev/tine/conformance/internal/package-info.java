/**
 * The tests that every store must pass. A driver extends the suite for each capability that it has.
 */
@NullMarked
package dev.tine.conformance.internal;

import org.jspecify.annotations.NullMarked;
