/**
 * For users' tests: a driver that runs a topology in memory, with and without faults, and law
 * checks.
 */
@NullMarked
package dev.tine.testing;

import org.jspecify.annotations.NullMarked;
