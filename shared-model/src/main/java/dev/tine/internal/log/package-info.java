/**
 * The log: one sequence of txids over sorted key spaces. {@code Commit} is the whole commit
 * protocol, {@code Snapshot} is every read, and {@code Maintenance} folds the tail into runs and
 * cells. Nothing here knows of topologies.
 */
@NullMarked
package dev.tine.internal.log;

import org.jspecify.annotations.NullMarked;
